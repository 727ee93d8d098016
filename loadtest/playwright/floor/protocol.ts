/** The part of the Chrome DevTools Protocol that the floor uses. */

/** Cookies are only copied from one context to another, so their other fields need no names. */
export interface Cookie {
  name: string;
  value: string;
}

export interface MouseInput {
  type: "mouseMoved" | "mousePressed" | "mouseReleased";
  x: number;
  y: number;
  button?: "left" | "right";
  clickCount?: number;
}

export interface KeyInput {
  type: "keyDown" | "keyUp";
  key: string;
  code: string;
  windowsVirtualKeyCode: number;
  modifiers: number;
  text?: string;
}

interface Evaluation {
  result: { value?: unknown };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

interface InContext {
  browserContextId: string;
}

/** Each command, as a function from its parameters to its result. */
export interface Commands {
  "Browser.close"(params: object): unknown;
  "Browser.setDownloadBehavior"(params: InContext & { behavior: "allowAndName"; downloadPath: string; eventsEnabled: true }): unknown;
  "DOM.setFileInputFiles"(params: { backendNodeId: number; files: string[] }): unknown;
  "Input.dispatchKeyEvent"(params: KeyInput): unknown;
  "Input.dispatchMouseEvent"(params: MouseInput): unknown;
  "Input.insertText"(params: { text: string }): unknown;
  "Network.enable"(params: { maxTotalBufferSize: number }): unknown;
  "Network.setExtraHTTPHeaders"(params: { headers: Record<string, string> }): unknown;
  "Page.enable"(params: object): unknown;
  "Page.navigate"(params: { url: string }): { errorText?: string };
  "Page.setInterceptFileChooserDialog"(params: { enabled: boolean }): unknown;
  "Runtime.evaluate"(params: { expression: string; awaitPromise: true; returnByValue: true }): Evaluation;
  "Storage.getCookies"(params: InContext): { cookies: Cookie[] };
  "Storage.setCookies"(params: InContext & { cookies: Cookie[] }): unknown;
  "Target.attachToTarget"(params: { targetId: string; flatten: true }): { sessionId: string };
  "Target.createBrowserContext"(params: object): InContext;
  "Target.createTarget"(params: InContext & { url: string; width: number; height: number }): { targetId: string };
  "Target.disposeBrowserContext"(params: InContext): unknown;
  "Target.setDiscoverTargets"(params: { discover: boolean }): unknown;
}

export interface Events {
  "Browser.downloadWillBegin": { frameId: string; suggestedFilename: string };
  "Page.fileChooserOpened": { frameId: string; backendNodeId: number };
  "Page.frameNavigated": { frame: { id: string } };
  "Target.targetCreated": { targetInfo: { targetId: string; openerId?: string } };
}
