/** A stored value that is not in the expected form, or that JavaScript cannot hold exactly. */
export class UnreadableValue extends Error {}
