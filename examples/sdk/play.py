"""Lists a lobby, launches a session, plays a round, reads a refusal, leaves, and audits the round."""
import json
import os
from types import SimpleNamespace
from uuid import uuid4

import ventuno as v


def client(credential):
    configuration = v.Configuration(host=os.environ["VENTUNO_URL"])
    configuration.access_token = credential
    return v.ApiClient(configuration)


def new_id():
    return str(uuid4())


def bet_of(amount):
    """A random client seed keeps the server from choosing the cards."""
    return v.NewRound(bets=[v.Bet(amount=amount)], client_seed=new_id())


operator = client(os.environ["VENTUNO_KEY"])
player_id, table_id = new_id(), new_id()
tables = v.TablesApi(operator)
kind = dict(game_id="six-deck", currency="EUR", mode=v.TableMode.SHARED)
looks = dict(name={"en": "Rome", "it": "Roma"}, felt_colour="#7a1f2b")
tables.create_table(v.NewTable(id=table_id, **kind, **looks, seats=1, min_bet=100, max_bet=50_000))
for table in tables.list_tables(**kind, status=v.OpenOrClosed.OPEN).items:
    print(f"table {table.name['it']} in {table.felt_colour}, free seats {table.free_seats}")

# An operator's own wallet takes no deposit: there the player has money already.
wallets = v.WalletApi(operator)
if wallets.get_wallet(player_id, "EUR").balance == 0:
    wallets.deposit(player_id, "EUR", new_id(), v.NewTransfer(amount=10_000))
sessions = v.SessionsApi(operator)
session = sessions.open_session(
    v.NewSession(
        player_id=player_id,
        table_id=table_id,
        reference="casino-token",
        lobby_url="https://casino.example/lobby",
        display_ids=[v.DisplayId(label="Licence", value="IT-15")],
        max_bet=20_000,
    )
)
shown = session.display_ids[0]
print(f"{shown.label} {shown.value}, bets up to {session.max_bet}, back to {session.lobby_url}")
if not session.betting.allowed:
    raise SystemExit(f"no betting: {session.betting.reason}")

player = client(session.token)
rounds = v.RoundsApi(player)
played = rounds.bet(new_id(), bet_of(500))
while played.turn:
    action = v.Action.DECLINE if played.status == v.RoundStatus.INSURANCE else v.Action.STAND
    played = rounds.act(played.id, v.NewAction(action=action, step=played.turn.step))
print(f"round {played.id} paid {played.paid}, owed {played.owed}")
# The reply has a receipt, which `ventuno verify --receipts` checks.
with open("receipt.json", "w") as file:
    json.dump(player.sanitize_for_serialization(played), file)

try:
    rounds.bet(new_id(), bet_of(20_000))
except v.ApiException as refusal:
    problem = player.deserialize(SimpleNamespace(data=refusal.body), v.Problem)
    print(f"refused: {problem.code}, balance {problem.balance}, cost {problem.cost}")

for total in rounds.list_rounds(_from=session.started_at.isoformat()).totals:
    print(f"history in {total.currency}: staked {total.staked}, paid {total.paid}")

v.SessionsApi(player).leave_session()
left = sessions.get_session(session.id)
print(f"left after {left.last_round_id}, owed {left.owed}: {left.betting.reason}")

audit = v.AuditApi(operator)
for call in audit.search_wallet_calls(round_id=played.id).items:
    print(f"{call.type} of {call.amount}: {call.status}")
print("verified" if audit.replay_round(played.id).verified else "NOT verified")
