/** The window in which both Playwright and Reprise see every page. It is small so that pictures are quick to compare. */
export const VIEWPORT = { width: 800, height: 600 };
