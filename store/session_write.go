package store

import (
	"cmp"
	"time"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// saveSession stores the session's row, and what its builder needs to go on.
func (b *Batch) saveSession(chat archive.Chat, version archive.Version, d *Draft, edition int64) error {
	session := replay.Session{Head: d.Head, Summary: d.builder.Summary, Latest: d.latest}
	head, summary := &session.Head, &session.Summary
	// Another copy may have told what this one does not.
	if d.NamedByFile && archive.IsGlobal(replay.Head{ID: chat.OwnID}) {
		head.ID = chat.OwnID
	}
	if head.Parent == "" && chat.IsSubagent() {
		head.Parent, head.Surface = chat.ParentID, replay.Subagent
	}
	session.UpdatedAt = cmp.Or(head.UpdatedAt, version.Modified)
	live, quiet := summary.LiveState, summary.QuietState
	if head.FrozenAt != 0 || head.Activity != "" {
		live = session.State(time.Time{})
		quiet = live
	}
	ended := session
	if ended.FrozenAt == 0 {
		ended.Activity = replay.Gone
	}
	models := encodeModels(summary.Models, d.usage)
	place, err := b.savePlace(chat, d)
	if err != nil {
		return err
	}
	if !b.listChanged {
		const same = `sessions WHERE key = ? AND place = ? AND branch = ? AND models = ? AND all_turns > 0`
		b.listChanged = b.checkExists(same, chat.Key, place.id, summary.Branch, models) != nil
	}
	leafTitle, err := b.findTitle(&chat, chat.Machine.Scope(head.Leaf))
	if err != nil {
		return err
	}
	seen, err := b.saveSeen(chat, version, d, &session)
	if err != nil {
		return err
	}
	if f := (family{chat.Machine, head.Agent, cmp.Or(head.Parent, head.ID)}); !b.families[f] {
		b.families[f] = false
	}
	err = b.SQL.Upsert("sessions", db.Row{{"key", chat.Key}}, db.Row{
		{"id", chat.ID}, {"agent", head.Agent}, {"own_id", head.ID}, {"parent_id", db.OrNull(head.Parent)},
		{"version", version.ID}, {"edition", edition}, {"revision", b.revision}, {"archived", !version.Present() && !version.Source.Dropped},
		{"machine", string(chat.Machine)}, {"starred", chat.Starred}, {"name", db.OrNull(chat.Name)},
		{"leaf", db.OrNull(chat.Machine.Scope(head.Leaf))}, {"title_leaf", db.OrNull(chat.TitleLeaf)}, {"leaf_title", db.OrNull(leafTitle)},
		{"own_title", summary.Title}, {"title_rank", int(summary.TitleRank)},
		{"all_turns", summary.AllTurns}, {"skipped", summary.Damaged + summary.Unknown},
		{"agent_name", cmp.Or(head.AgentName, head.Agent)}, {"place", place.id}, {"project", place.project},
		{"branch", summary.Branch}, {"models", models},
		{"own_updated", session.UpdatedAt}, {"updated", session.UpdatedAt}, {"live_state", string(live)}, {"quiet_state", string(quiet)},
		{"final_state", string(ended.State(time.Time{}))}, {"frozen", head.FrozenAt != 0},
		{"started", d.active.startBy(session.UpdatedAt)}, {"active", d.active.String()}, {"tools", encodeTools(&d.builder.Ledger)},
		{"unsettled", session.MayBeUnsettled()}, {"reach", int64(session.Reach())}, {"seen", int64(seen)},
		{"dismissed", chat.Dismissed}, {"latest", encode(&session.Latest)},
		{"own_added", summary.Added}, {"own_removed", summary.Removed}, {"added", summary.Added}, {"removed", summary.Removed},
		{"head", encode(head)}, {"summary", encode(summary)}, {"usage", encode(d.usage)},
	})
	if err != nil {
		return err
	}
	for part, data := range d.ledgers {
		if err := b.SQL.Exec(`REPLACE INTO ledgers VALUES (?, ?)`, chat.Key<<32|int64(part), data); err != nil {
			return err
		}
	}
	if d.progress == nil {
		return b.SQL.Exec(`DELETE FROM builders WHERE session = ?`, chat.Key)
	}
	return b.SQL.Exec(`REPLACE INTO builders VALUES (?, ?)`, chat.Key, d.progress)
}
