/** Whether a policy of `haltOnFault` keeps bets out just now. */
export const isHalted = (facts: {
  haltOnFault: boolean | undefined;
  isLogStopped: boolean | null;
  hasPassedSelfCheck: boolean;
}): boolean => !!facts.haltOnFault && (!!facts.isLogStopped || !facts.hasPassedSelfCheck);
