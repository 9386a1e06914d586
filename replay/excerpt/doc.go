// Package excerpt decides which turns, and how much of each, a share or an export holds.
package excerpt
