// Package redact makes the copy of a session that a share or an export holds:
// the chosen turns and content, with secrets and home folders hidden.
package redact
