import subprocess
import sys

# pandas is held half loaded, as when one visitor opens the digits while another is sent a chart.
WHILE_PANDAS_LOADS = """
import sys, threading, time
from replhalf_core.player.charts import new_figure

half_loaded = threading.Event()

class Slow:
    def find_spec(self, name, *_):
        if name == "pandas.compat":
            half_loaded.set()
            time.sleep(2)

assert "pandas" not in sys.modules
sys.meta_path.insert(0, Slow())
threading.Thread(target=__import__, args=["pandas"]).start()
half_loaded.wait()
print(new_figure("light").add_scatter(x=[1, 2], y=[3, 4]).data[0].y)
"""


def test_a_chart_can_be_drawn_while_another_thread_loads_pandas():
    command = [sys.executable, "-c", WHILE_PANDAS_LOADS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "(3, 4)", done.stderr
