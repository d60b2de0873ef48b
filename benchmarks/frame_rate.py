"""Frames a second of the player in headless Chromium: python -m benchmarks.frame_rate

Every step of a walkthrough is played in a window of the dashboard's size. The ceiling is an empty
animation in the same browser. "Script" is the player's own time a frame; the rest of a slow frame
is Chromium filling pixels without a GPU. "Drag" is its slowest answer to one move of the slider
for L (or the codebook's size) or for B, figures included, which should take under 50 ms.
"""

from benchmarks.harness import chromium, print_table
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Deck

CASES = {
    "d = 2": PRESETS["plane"].settings,
    "d = 50": PRESETS["default"].settings,
    "d = 1,000": Settings(d=1000, batches=200),
    "codebook": Settings(rounding="codebook"),
    "foams, d = 5": Settings(d=5, rounding="foams"),
    "clothes": PRESETS["clothes"].settings,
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
    player.seek(player.timeline.indexOf("rounding", "snap"), 1);
    const answers = [];
    for (const { input, values } of [player.live.widget.batches, player.live.widget.value]) {
        for (const stop of values.keys()) {
            await nextFrame();
            const start = performance.now();
            input.value = stop;
            input.dispatchEvent(new Event("input"));
            answers.push(performance.now() - start);
        }
    }
    return { idle, steps, script: played, drag: Math.max(...answers) };
}"""


def rate(*spells):
    return sum(spell["frames"] for spell in spells) / sum(spell["seconds"] for spell in spells)


def measured(browser, name, settings):
    page = browser.new_page(viewport={"width": 1280, "height": 620})
    deck = Deck(name, scene_stages(prepare(settings), counted=[("map", 1)]))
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
        f"{played['drag']:.1f}",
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
                "Drag, ms",
            ),
            [measured(browser, name, settings) for name, settings in CASES.items()],
        )
