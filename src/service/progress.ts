/** Takes one line for the user, before or during a step that keeps them waiting. */
export type OnProgress = (line: string) => void;
