import json
import re
import socket

import pytest

from replhalf_core.cli import COMMANDS, main


def test_measure_prints_one_json_object_and_progress_elsewhere(capsys):
    assert main(["measure", "--preset", "plane", "--rho", "0.2", "--json"]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert report.keys() >= {"draws_per_pair", "predicted_agreement", "share_within_eps", "seconds"}
    assert (report["d"], report["tau"], report["rho"]) == (2, 0.3, 0.2)
    assert report["agreement_high"] - report["agreement_low"] <= 0.04
    assert report["samples_per_run"] == report["plan"]["n_batches"] * report["plan"]["batch_size"]
    assert "pairs" in err


def test_measure_says_what_it_counted_in_words(capsys):
    assert main(["measure", "--d", "4", "--pairs", "3", "--L", "0.01"]) == 0
    out = capsys.readouterr().out
    assert "3 pairs of samples" in out
    assert "The theorem's bound is 1.22 million" in out
    assert "undecided: a figure is short of its target" in out


def test_measure_without_a_step_gives_the_whole_algorithm_s_figure_and_no_verdict(capsys):
    assert main(["measure", "--d", "4", "--without", "sharing", "--pairs", "8"]) == 0
    out, err = capsys.readouterr()
    assert re.search(r"Agreement +0.000 measured", out)
    assert re.search(r"Whole algorithm +agreement 0\.[89]", out)
    assert re.search(r"Promise +does not apply: without sharing", out)
    assert "the theorem no longer applies" in err


def test_run_prints_both_fingerprints_and_errors(capsys):
    assert main(["run", "--d", "4", "--pair", "7"]) == 0
    out = capsys.readouterr().out
    assert out.count("fingerprint") == out.count("error") == 2
    assert "Pair 7" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --tau 2", "tau is '2'. Use a number from 0.05 to 0.9."),
        ("run --d 5 --k 6", "k is 6, but the data has only d = 5. Use k from 1 to 5."),
        ("run --samples 100 --batches 5", "Give only one of them."),
        ("run --samples 3", "less than one batch"),
        ("run --data nowhere.csv", "'nowhere.csv', which is not a file"),
        ("run --label y", "Give --data FILE too"),
        ("run --classes 3,8", "--classes is for real data"),
        ("run --preset x", "Use one of default, plane"),
        ("run --d 1000 --batch-size 1000000", "at most 5,000"),
        ("run --rounding foams --tau 0.1", "it stops at k = 16"),
        ("run --without batches --learner net", "Use the learner svm or sgd"),
        ("measure --pairs 0", "pairs is '0'"),
        ("measure --d 1000 --tau 0.05 --rho 0.01", "set a smaller --samples"),
        ("--port 70000", "port is 70000"),
    ],
)
def test_bad_input_exits_2_with_the_value_and_the_remedy(words, message, capsys):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err


@pytest.mark.parametrize("learner", ["plain-sgd", "net", "constant"])
def test_a_setting_that_a_learner_cannot_use_gets_a_warning(learner, capsys):
    assert main(["run", "--d", "3", "--learner", learner, "--L", "0.5"]) == 0
    assert f"{learner} has no use for L" in capsys.readouterr().err


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["serve", "--port", str(busy.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert COMMANDS[command] in capsys.readouterr().out
