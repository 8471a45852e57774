/** Whether a policy of `haltOnFault` stops new bets now. */
export const isHalted = (facts: {
  haltOnFault: boolean | undefined;
  isLogStopped: boolean | null;
  hasPassedSelfCheck: boolean;
}): boolean => !!facts.haltOnFault && (!!facts.isLogStopped || !facts.hasPassedSelfCheck);
