// Package e2e tests the whole program: commands, the router, SQLite and a browser.
package e2e
