import signal

import pytest

import lexanchor


@pytest.mark.parametrize("swallowed", [False, True])
def test_ctrl_c_stops_a_run_whatever_compiled_code_makes_of_it(cli, monkeypatch, tmp_path, swallowed):
    def train(*arguments, callback, **options):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if not swallowed:
                raise SystemError("returned a result with an exception set") from None
        callback(lexanchor.Note("still running"))

    monkeypatch.setattr(lexanchor, "train", train)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    try:
        outcome = cli("train", "a.txt", "b.txt", "-o", tmp_path / "model")
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert outcome.status == 130
    assert "--resume" in outcome.stderr
    assert "still running" not in outcome.stderr
