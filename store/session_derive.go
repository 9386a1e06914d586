package store

import (
	"cmp"
	"strings"
	"time"

	"turnfold/replay"
)

// saveDerived stores the session's row, and what its builder needs to go on.
func (w *SessionWriter) saveDerived() error {
	b, head, summary := w.file.batch, &w.head, &w.builder.Summary
	if err := b.saveLedger(w.key, 0, &w.builder.Ledger); err != nil {
		return err
	}
	progress := pack(&w.builder.Progress)
	session := replay.Session{Head: *head, Summary: *summary, Usage: w.builder.Usage()}
	session.UpdatedAt = cmp.Or(head.UpdatedAt, w.file.Modified)
	live, quiet := summary.LiveState, summary.QuietState
	if head.FrozenAt != 0 {
		live = session.State(time.Time{})
		quiet = live
	}
	models := "\n" + strings.Join(summary.Models, "\n") + "\n"
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.exec(`REPLACE INTO builders VALUES (?, ?)`, w.key, progress); err != nil {
		return err
	}
	b.families[family{head.Agent, cmp.Or(head.Parent, head.ID)}] = true
	if !b.listChanged {
		var same bool
		err := b.get(`SELECT project = ? AND branch = ? AND models = ? AND all_turns > 0 FROM sessions WHERE key = ?`,
			args(summary.Project(), summary.Branch, models, w.key), &same)
		b.listChanged = err != nil || !same
	}
	// A new row has a stand-in for its id if that is taken, until placeAmongVersions gives it one.
	if err := b.get(`SELECT coalesce((SELECT char(10) || ?1 FROM sessions WHERE id = ?2), ?2)`, args(w.key, safeID(head.ID)), &w.id); err != nil {
		return err
	}
	return b.exec(`
		INSERT INTO sessions (key, id, agent, own_id, path, parent_id, leaf, leaf_title, head, revision, rules, all_turns, origin,
			own_title, title_rank, agent_name, project, branch, models, own_updated, updated, live_state, quiet_state, summary, usage, skipped)
		VALUES (?1, ?24, ?2, ?3, ?4, ?5, ?6,
			(SELECT title FROM leaf_titles WHERE leaf = ?6), ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?18, ?19, ?20, ?21, ?22, ?23)
		ON CONFLICT (key) DO UPDATE SET
			(parent_id, leaf, leaf_title, head, revision, rules, all_turns, origin, own_title, title_rank, agent_name, project,
				branch, models, own_updated, updated, live_state, quiet_state, summary, usage, skipped) =
			(?5, ?6, coalesce(excluded.leaf_title, leaf_title), ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?18, ?19, ?20, ?21, ?22, ?23)`,
		w.key, head.Agent, head.ID, w.file.Path, orNull(head.Parent), orNull(head.Leaf), encode(head), b.revision,
		replay.RulesVersion, summary.AllTurns, int64(summary.Origin), summary.Title, int(summary.TitleRank), cmp.Or(head.AgentName, head.Agent),
		summary.Project(), summary.Branch, models, session.UpdatedAt, string(live), string(quiet), encode(summary), encode(session.Usage),
		summary.Damaged+summary.Unknown, w.id)
}
