"""Frames a second of the player in headless Chromium: python -m benchmarks.frame_rate

Every step of a walkthrough is played in a window of the dashboard's size. The ceiling is an empty
animation in the same browser. "Script" is the player's own time a frame; the rest of a slow frame
is Chromium filling pixels without a GPU. "Handle" is its slowest answer to a move of the handle
for B, which should fit in a frame (16.7 ms).
"""

from benchmarks.harness import chromium, print_table
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.trace import trace_pair, train_labs
from replhalf_core.player import standalone_html

CASES = {
    "2-D, d = 2": PRESETS["plane"].settings,
    "2-D, d = 50": PRESETS["default"].settings,
    "2-D, digits": PRESETS["digits"].settings,
    "3-D, d = 3": PRESETS["projection"].settings,
    "2-D, codebook": Settings(rounding="codebook"),
    "2-D, d = k = 1,000": Settings(d=1000, k=1000, batches=200),
}

PLAY_EVERY_STEP = """async () => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const framesWhile = async (goesOn) => {
        const start = await nextFrame();
        let [frames, now] = [0, start];
        while (goesOn(now - start)) [frames, now] = [frames + 1, await nextFrame()];
        return { frames, seconds: (now - start) / 1000 };
    };
    const idle = await framesWhile((elapsed) => elapsed < 1000);
    let script = 0;
    const draw = player.draw.bind(player);
    player.draw = () => {
        const start = performance.now();
        draw();
        script += performance.now() - start;
    };
    const steps = [];
    for (const [index, { stage }] of player.timeline.stops.entries()) {
        player.seek(index, 0);
        player.forward();
        steps.push({ stage: stage.id, ...await framesWhile(() => player.timeline.progress < 1) });
    }
    const played = script;
    player.seek(player.timeline.indexOf("rounding", "handle"), 1);
    const answers = player.handle.options.map((_, frame) => {
        const start = performance.now();
        player.handle.input.value = frame;
        player.handle.input.dispatchEvent(new Event("input"));
        return performance.now() - start;
    });
    return { idle, steps, script: played, handle: Math.max(...answers) };
}"""


def rate(*spells):
    return sum(spell["frames"] for spell in spells) / sum(spell["seconds"] for spell in spells)


def measured(browser, name, settings):
    page = browser.new_page(viewport={"width": 730, "height": 600})
    experiment = prepare(settings)
    deck = walkthrough_deck(trace_pair(experiment), labs=train_labs(experiment, seconds=1e6))
    page.set_content(standalone_html(deck))
    played = page.evaluate(PLAY_EVERY_STEP)
    page.close()
    steps = played["steps"]
    slowest = min(steps, key=rate)
    return (
        name,
        f"{rate(*steps):.0f}",
        f"{rate(slowest):.0f} ({slowest['stage']})",
        f"{rate(played['idle']):.0f}",
        f"{played['script'] / sum(step['frames'] for step in steps):.1f}",
        f"{played['handle']:.1f}",
    )


if __name__ == "__main__":
    with chromium() as browser:
        print_table(
            (
                "Picture",
                "Frames a second",
                "Slowest step",
                "Ceiling",
                "Script, ms a frame",
                "Handle, ms",
            ),
            [measured(browser, name, settings) for name, settings in CASES.items()],
        )
