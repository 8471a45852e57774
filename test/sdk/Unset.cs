// Sends requests that set one field each, and saves a reply with a serializer that renames its fields.
using System.Text.Json;
using Ventuno;

var casino = Connect(Environment.GetEnvironmentVariable("VENTUNO_KEY"));
var player = Connect(Environment.GetEnvironmentVariable("SESSION_TOKEN"));
var tableId = (await player.GetCurrentSessionAsync()).Table.Id;
const string reason = "One field";

var round = await player.BetAsync("plain", new() { Bets = [new() { Amount = 100 }] });
File.WriteAllText("receipt.json", JsonSerializer.Serialize(round, JsonSerializerOptions.Web));
await player.ConfirmRealityCheckAsync();

await casino.ChangeOperatorAsync(null, null, new() { Status = "closed", Policy = new() { OneOpenRound = true }, Reason = reason });
await casino.ChangeOperatorAsync(null, null, new() { Policy = new() { MinRoundSeconds = 5 }, Reason = reason });
await casino.ChangeTableAsync(tableId, null, null, new() { Status = "closed", Reason = reason });
await casino.ChangeTableAsync(tableId, null, null, new() { FeltColour = "#123456", Reason = reason });
await casino.CreateGameAsync(null, new()
{
    Id = "two-deck", BasedOn = "six-deck", Rules = new() { Decks = 2 }, AllowPlayerAdvantage = true,
});

static Client Connect(string credential)
{
    var http = new HttpClient();
    http.DefaultRequestHeaders.Authorization = new("Bearer", credential);
    return new Client(http) { BaseUrl = Environment.GetEnvironmentVariable("VENTUNO_URL") };
}
