from scripted_team import call, in_turn, requests_of, revenue_facts, team, word_text

import factbound

RUNAWAYS = {
    "while True: pass": "time limit",
    "import os\nwhile True: os.fork()": "A script has one process",
    "hoard = []\nwhile True: hoard.append(np.empty(1 << 20))": "memory limit",
    "while True: print('x' * 100)": "output limit",
}


def test_coder_is_told_of_each_runaway_and_the_run_goes_on_to_a_report(tight, run_team, out, monkeypatch):
    monkeypatch.setattr("factbound.sandbox.host._DEFAULT_LIMITS", tight.limits)
    sound = call("script", source="track_calculation('units', table('orders').qty.sum(), 'Units sold')")
    runaways = [call("script", source=source) for source in RUNAWAYS]
    server = run_team(team(coder=in_turn(*runaways, sound, call("record", facts=revenue_facts(), done=True))))
    told = [request.last for request in requests_of(server, "Coder")[1:]]
    for reply, expected in zip(told, [*RUNAWAYS.values(), "units"], strict=True):
        assert expected in reply and len(reply) < 1500
    assert "31,000" in word_text(out)
    assert factbound.verify(out).ok
