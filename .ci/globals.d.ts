declare const htmx: import("htmx.org").Htmx;
