import pytest

GAME = {"players": ["Ada", "Bo"], "first": 0}
THROW = {"type": "roll", "dice": [1, 2, 3, 3, 5, 6]}


def act(client, **action):
    return client.post("/api/game/actions", json=action)


def test_there_is_no_game_until_one_is_started(stranger, script):
    assert stranger.get("/api/game").status_code == 404
    started = script.post("/api/games", json=GAME)
    assert started.status_code == 201
    assert stranger.get("/api/game").json == started.json


def test_a_script_plays_a_turn_with_plain_curl_bodies(script):
    form = "application/x-www-form-urlencoded"
    script.post("/api/games", data='{"players": ["Ada", "Bo"], "first": 0}', content_type=form)
    assert act(script, **THROW).json["turn"]["points"] == 150
    game = script.post("/api/game/actions", data='{"type": "bank"}', content_type=form).json
    assert (game["players"][0]["rounds"], game["current"]) == ([150], 1)


@pytest.mark.parametrize(
    ("action", "status"),
    [
        ({"type": "roll", "dice": [7, 1, 1, 1, 1, 1]}, 400),
        ({"type": "dance"}, 400),
        ({"type": "roll", "dice": [1]}, 409),
        ({"type": "bank"}, 409),
        (THROW | {"version": 0}, 409),
    ],
)
def test_a_refusal_is_one_sentence_and_changes_nothing(script, action, status):
    before = script.post("/api/games", json=GAME).json
    refusal = act(script, **action)
    assert refusal.status_code == status
    assert refusal.json["error"].endswith(".")
    assert script.get("/api/game").json == before


def test_history_is_paged_newest_first_and_games_export(script, stranger):
    ids = [script.post("/api/games", json=GAME).json["id"] for _ in range(3)]
    assert [row["id"] for row in stranger.get("/api/games?limit=2").json] == [ids[2], ids[1]]
    assert [row["id"] for row in stranger.get(f"/api/games?before={ids[1]}").json] == [ids[0]]
    assert "Ada" in stranger.get(f"/api/games/{ids[0]}").text
    assert stranger.get("/api/games/99").status_code == 404
    assert stranger.get("/api/games?limit=many").status_code == 400


def test_only_the_phone_in_the_seat_pads(play, paired_phone):
    ada, bo, tablet = paired_phone(), paired_phone(), paired_phone()
    play(GAME)
    ada.put("/ui/seat", json={"player": 0})
    bo.put("/ui/seat", json={"player": 1})
    play(THROW)
    assert act(bo, type="pad", points=500).status_code == 409
    assert act(bo, type="pad", points=500, player=0).status_code == 409
    assert act(tablet, type="pad", points=500).status_code == 409
    assert act(ada, type="pad", points=50).status_code == 200
    assert play({"type": "bank"})["players"][0]["rounds"] == [200]


def test_a_pad_shows_in_no_answer(play, paired_phone, stranger):
    ada = paired_phone()
    game = play(GAME)
    ada.put("/ui/seat", json={"player": 0})
    play(THROW)
    paths = ["/api/game", "/api/games", f"/api/games/{game['id']}", "/api/standings", "/ui/state", "/ui/setup"]
    honest = [stranger.get(path).json for path in paths]
    assert act(ada, type="pad", points=500).json == honest[0]
    assert [stranger.get(path).json for path in paths] == honest


def test_a_seat_is_public_held_by_one_phone_and_lasts_through_a_rematch(play, paired_phone, stranger):
    ada, rival = paired_phone(), paired_phone()
    play(GAME)
    ada.put("/ui/seat", json={"player": 0})
    assert stranger.get("/ui/state").json["seats"] == ["Ada"]
    assert rival.put("/ui/seat", json={"player": 0}).json["code"] == "seat_taken"
    play({"players": ["Bo", "Ada"], "first": 1})
    play(THROW)
    assert act(ada, type="pad", points=50).status_code == 200


def test_a_player_cannot_slip_into_an_empty_seat_in_mid_turn(play, paired_phone):
    bo = paired_phone()
    play(GAME)
    bo.put("/ui/seat", json={"player": 1})
    play(THROW)
    assert bo.put("/ui/seat", json={"player": None}).status_code == 200
    assert bo.put("/ui/seat", json={"player": 0}).json["code"] == "seat_in_play"
    assert paired_phone().put("/ui/seat", json={"player": 0}).status_code == 200


def test_a_calibration_is_proposed_saved_and_read_back(script):
    assert script.get("/ui/calibration").status_code == 404
    proposal = script.post("/ui/calibration/proposal").json["calibration"]
    script.put("/ui/calibration", json=proposal)
    assert script.get("/ui/calibration").json == proposal
    assert script.get("/ui/state").json["calibrated"]
