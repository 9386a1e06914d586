package library

import (
	"context"

	"turnfold/store/ingest"
	"turnfold/store/search/query"
)

// Queued lists sessions whose files wait to be read, and the cursor of those that follow, or 0.
// Their starts tell only a project and an agent, so a query that asks for more finds none.
func (l *Library) Queued(ctx context.Context, q query.Query, cursor, limit int) ([]*ingest.Queued, int, error) {
	if !q.Without(query.Project, query.Agent).IsZero() {
		return nil, 0, nil
	}
	meets := func(key query.Key, names ...string) bool {
		wanted, unwanted := q.Filter.Values(key)
		return (wanted == nil || len(key.Pick(wanted, names)) > 0) && len(key.Pick(unwanted, names)) == 0
	}
	// Picking is slow, and most sessions share a few projects.
	verdicts := map[[3]string]bool{}
	return l.indexer.Queued(ctx, cursor, limit, func(s *ingest.Queued) bool {
		names := [3]string{s.Project, s.Agent, s.AgentName}
		if _, judged := verdicts[names]; !judged {
			verdicts[names] = meets(query.Project, s.Project) && meets(query.Agent, s.Agent, s.AgentName)
		}
		return verdicts[names]
	})
}
