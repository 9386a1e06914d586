// Package redact makes the copy of a session that a share or an export holds:
// an excerpt, with secrets and home folders hidden.
package redact
