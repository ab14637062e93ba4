/** A failure that the author can fix. Its message is all that they are shown. */
export class BuildError extends Error {}
