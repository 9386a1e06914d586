declare const htmx: import("htmx.org").Htmx;
declare const temml: { render(tex: string, into: HTMLElement, options: object): void };
declare const mermaid: { initialize(config: object): void; render(id: string, source: string): Promise<{ svg: string }> };
