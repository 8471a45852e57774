import java.io.File;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Lists a lobby, launches a session, plays a round, reads a refusal, leaves, and audits the round. */
public class Play {
  static ApiClient client(String credential) {
    URI url = URI.create(System.getenv("VENTUNO_URL"));
    return new ApiClient()
        .setScheme(url.getScheme())
        .setHost(url.getHost())
        .setPort(url.getPort())
        .setRequestInterceptor(request -> request.header("Authorization", "Bearer " + credential));
  }

  static String newId() {
    return UUID.randomUUID().toString();
  }

  /** A random client seed keeps the server from choosing the cards. */
  static NewRound betOf(long amount) {
    return new NewRound().addBetsItem(new Bet().amount(amount)).clientSeed(newId());
  }

  public static void main(String[] args) throws Exception {
    ApiClient operator = client(System.getenv("VENTUNO_KEY"));
    String playerId = newId(), tableId = newId();
    TablesApi tables = new TablesApi(operator);
    tables.createTable(
        new NewTable().id(tableId).gameId("six-deck").currency("EUR").mode(TableMode.SHARED)
            .name(Map.of("en", "Rome", "it", "Roma")).feltColour("#7a1f2b")
            .seats(1).minBet(100L).maxBet(50_000L), null);
    TablePage lobby =
        tables.listTables(null, null, "six-deck", "EUR", TableMode.SHARED, OpenOrClosed.OPEN, null);
    for (Table table : lobby.getItems())
      System.out.printf("table %s in %s, free seats %s%n",
          table.getName().get("it"), table.getFeltColour(), table.getFreeSeats());

    // An operator's own wallet takes no deposit: there the player has money already.
    WalletApi wallets = new WalletApi(operator);
    if (Long.valueOf(0).equals(wallets.getWallet(playerId, "EUR", null).getBalance()))
      wallets.deposit(playerId, "EUR", newId(), new NewTransfer().amount(10_000L), null);
    SessionsApi sessions = new SessionsApi(operator);
    OpenedSession session = sessions.openSession(
        new NewSession().playerId(playerId).tableId(tableId)
            .reference("casino-token")
            .lobbyUrl("https://casino.example/lobby")
            .addDisplayIdsItem(new DisplayId().label("Licence").value("IT-15"))
            .maxBet(20_000L), null);
    DisplayId shown = session.getDisplayIds().get(0);
    System.out.printf("%s %s, bets up to %d, back to %s%n",
        shown.getLabel(), shown.getValue(), session.getMaxBet(), session.getLobbyUrl());
    if (!session.getBetting().getAllowed())
      throw new IllegalStateException("no betting: " + session.getBetting().getReason());

    ApiClient player = client(session.getToken());
    RoundsApi rounds = new RoundsApi(player);
    Round round = rounds.bet(newId(), betOf(500));
    while (round.getTurn() != null) {
      Action action = round.getStatus() == RoundStatus.INSURANCE ? Action.DECLINE : Action.STAND;
      round = rounds.act(round.getId(), new NewAction().action(action).step(round.getTurn().getStep()));
    }
    System.out.printf("round %s paid %d, owed %d%n", round.getId(), round.getPaid(), round.getOwed());
    // The reply has a receipt, which `ventuno verify --receipts` checks.
    player.getObjectMapper().writeValue(new File("receipt.json"), round);

    try {
      rounds.bet(newId(), betOf(20_000));
    } catch (ApiException refusal) {
      Problem problem = player.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
      System.out.printf("refused: %s, balance %d, cost %d%n",
          problem.getCode(), problem.getBalance(), problem.getCost());
    }

    String from = session.getStartedAt().toInstant().toString();
    for (HistoryTotals total : rounds.listRounds(null, null, null, from, null, null).getTotals())
      System.out.printf("history in %s: staked %d, paid %d%n",
          total.getCurrency(), total.getStaked(), total.getPaid());

    new SessionsApi(player).leaveSession();
    Session left = sessions.getSession(session.getId(), null);
    System.out.printf("left after %s, owed %d: %s%n",
        left.getLastRoundId(), left.getOwed(), left.getBetting().getReason());

    AuditApi audit = new AuditApi(operator);
    WalletCallPage calls =
        audit.searchWalletCalls(
            null, null, null, null, null, round.getId(), null, null, null, null, null, null, null);
    for (WalletCall call : calls.getItems())
      System.out.printf("%s of %d: %s%n", call.getType(), call.getAmount(), call.getStatus());
    System.out.println(audit.replayRound(round.getId(), null).getVerified() ? "verified" : "NOT verified");
  }
}
