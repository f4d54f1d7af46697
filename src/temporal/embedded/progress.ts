/** Receives a line to show to the user while something slow happens. */
export type OnProgress = (line: string) => void;
