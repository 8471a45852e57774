// Lists a lobby, launches a session, plays a round, reads a refusal, leaves, and audits the round.
using Ventuno;
using Action = Ventuno.Action;

var casino = Connect(Environment.GetEnvironmentVariable("VENTUNO_KEY"));
string playerId = NewId(), tableId = NewId();
await casino.CreateTableAsync(null, new()
{
    Id = tableId, GameId = "six-deck", Currency = "EUR", Mode = "shared",
    Name = new Dictionary<string, string> { ["en"] = "Rome", ["it"] = "Roma" },
    FeltColour = "#7a1f2b", Seats = 1, MinBet = 100, MaxBet = 50_000,
});
var lobby = await casino.ListTablesAsync(null, null, "six-deck", "EUR", TableMode.Shared, OpenOrClosed.Open, null);
foreach (var table in lobby.Items)
    Console.WriteLine($"table {table.Name["it"]} in {table.FeltColour}, free seats [{string.Join(", ", table.FreeSeats)}]");

// An operator's own wallet takes no deposit: there the player has money already.
if ((await casino.GetWalletAsync(playerId, "EUR", null)).Balance == 0)
    await casino.DepositAsync(playerId, "EUR", NewId(), null, new() { Amount = 10_000 });
var session = await casino.OpenSessionAsync(null, new()
{
    PlayerId = playerId, TableId = tableId, Reference = "casino-token",
    LobbyUrl = "https://casino.example/lobby",
    DisplayIds = [new() { Label = "Licence", Value = "IT-15" }],
    MaxBet = 20_000,
});
var shown = session.DisplayIds.First();
Console.WriteLine($"{shown.Label} {shown.Value}, bets up to {session.MaxBet}, back to {session.LobbyUrl}");
if (!session.Betting.Allowed) throw new Exception($"no betting: {session.Betting.Reason}");

var player = Connect(session.Token);
var round = await player.BetAsync(NewId(), BetOf(500));
while (round.Turn != null)
{
    var action = round.Status == RoundStatus.Insurance ? Action.Decline : Action.Stand;
    round = await player.ActAsync(round.Id, new() { Action = action, Step = round.Turn.Step });
}
Console.WriteLine($"round {round.Id} paid {round.Paid}, owed {round.Owed}");
// The reply has a receipt, which `ventuno verify --receipts` checks.
File.WriteAllText("receipt.json", Newtonsoft.Json.JsonConvert.SerializeObject(round));

try
{
    await player.BetAsync(NewId(), BetOf(20_000));
}
catch (ApiException<Problem> refusal)
{
    var problem = refusal.Result;
    Console.WriteLine($"refused: {problem.Code}, balance {problem.Balance}, cost {problem.Cost}");
}

var history = await player.ListRoundsAsync(null, null, null, session.StartedAt.ToString("o"), null, null);
foreach (var total in history.Totals)
    Console.WriteLine($"history in {total.Currency}: staked {total.Staked}, paid {total.Paid}");

await player.LeaveSessionAsync();
var left = await casino.GetSessionAsync(session.Id, null);
Console.WriteLine($"left after {left.LastRoundId}, owed {left.Owed}: {left.Betting.Reason}");

var calls = await casino.SearchWalletCallsAsync(null, null, null, null, null, round.Id, null, null, null, null, null, null, null);
foreach (var call in calls.Items) Console.WriteLine($"{call.Type} of {call.Amount}: {call.Status}");
Console.WriteLine((await casino.ReplayRoundAsync(round.Id, null)).Verified ? "verified" : "NOT verified");

static Client Connect(string credential)
{
    var http = new HttpClient();
    http.DefaultRequestHeaders.Authorization = new("Bearer", credential);
    return new Client(http) { BaseUrl = Environment.GetEnvironmentVariable("VENTUNO_URL") };
}

static string NewId() => Guid.NewGuid().ToString();

// A random client seed keeps the server from choosing the cards.
static NewRound BetOf(long amount) => new() { Bets = [new() { Amount = amount }], ClientSeed = NewId() };
