"""Funds a player, plays a round, reads an error's code and replays the round."""
import json
import os
from uuid import uuid4

import ventuno as v


def client(credential):
    configuration = v.Configuration(host=os.environ["VENTUNO_URL"])
    configuration.access_token = credential
    return v.ApiClient(configuration)


def new_id():
    return str(uuid4())


operator = client(os.environ["VENTUNO_KEY"])
player_id, table_id = new_id(), new_id()
v.TablesApi(operator).create_table(
    v.NewTable(id=table_id, game_id="six-deck", currency="EUR", min_bet=100, max_bet=50_000)
)
v.WalletApi(operator).deposit(
    player_id=player_id,
    currency="EUR",
    idempotency_key=new_id(),
    new_transfer=v.NewTransfer(amount=10_000),
)
session = v.SessionsApi(operator).open_session(v.NewSession(player_id=player_id, table_id=table_id))

rounds = v.RoundsApi(client(session.token))
played = rounds.bet(new_id(), v.NewRound(bets=[v.Bet(amount=500)]))
while played.turn:
    action = v.Action.DECLINE if played.status == v.RoundStatus.INSURANCE else v.Action.STAND
    played = rounds.act(played.id, v.NewAction(action=action, step=played.turn.step))
print(f"round {played.id} paid {played.paid}, balance {played.balance}")

try:
    rounds.bet(new_id(), v.NewRound(bets=[v.Bet(amount=50_000)]))
except v.ApiException as refusal:
    print("refused:", json.loads(refusal.body)["code"])

replay = v.AuditApi(operator).replay_round(played.id)
print("verified" if replay.verified else "NOT verified")
