import java.net.URI;
import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Funds a player, plays a round, reads an error's code and replays the round. */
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

  static NewRound betOf(long amount) {
    return new NewRound().addBetsItem(new Bet().amount(amount));
  }

  public static void main(String[] args) throws Exception {
    ApiClient operator = client(System.getenv("VENTUNO_KEY"));
    String playerId = newId(), tableId = newId();
    new TablesApi(operator).createTable(
        new NewTable().id(tableId).gameId("six-deck").currency("EUR").minBet(100L).maxBet(50_000L));
    new WalletApi(operator).deposit(playerId, "EUR", newId(), new NewTransfer().amount(10_000L));
    OpenedSession session =
        new SessionsApi(operator).openSession(new NewSession().playerId(playerId).tableId(tableId));

    RoundsApi rounds = new RoundsApi(client(session.getToken()));
    Round round = rounds.bet(newId(), betOf(500));
    while (round.getTurn() != null) {
      Action action = round.getStatus() == RoundStatus.INSURANCE ? Action.DECLINE : Action.STAND;
      round = rounds.act(round.getId(), new NewAction().action(action).step(round.getTurn().getStep()));
    }
    System.out.printf(
        "round %s paid %d, balance %d%n", round.getId(), round.getPaid(), round.getBalance());

    try {
      rounds.bet(newId(), betOf(50_000));
    } catch (ApiException refusal) {
      Problem problem = operator.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
      System.out.println("refused: " + problem.getCode());
    }

    Replay replay = new AuditApi(operator).replayRound(round.getId());
    System.out.println(replay.getVerified() ? "verified" : "NOT verified");
  }
}
