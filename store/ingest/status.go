package ingest

import (
	"context"
	"math"
	"slices"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/process"
)

const (
	// statusInterval is how often agents' processes are looked at. One that is killed changes no file that could be watched.
	statusInterval = time.Second
	// rememberGone is how long a session is known to have lost a process that left no file.
	rememberGone = 24 * time.Hour
)

// strength orders what several processes say of one session. One that says nothing may be at work.
var strength = []replay.Activity{replay.Gone, replay.Idle, "", replay.Blocked, replay.Busy}

// ReadStatuses brings the cache in line with what agents' processes say now. It reads no transcript.
func ReadStatuses(ctx context.Context, cache *store.Cache, env reader.Env) error {
	saved, err := savedStatuses(ctx, cache, "")
	if err != nil {
		return err
	}
	if len(statusChanges(saved, CurrentStatuses(env), time.Now())) == 0 {
		return nil
	}
	// A file that was caught half-written looks like an exit.
	time.Sleep(BurstDelay)
	return saveStatuses(ctx, cache, "", statusChanges(saved, CurrentStatuses(env), time.Now()))
}

func savedStatuses(ctx context.Context, cache *store.Cache, machine archive.Machine) (map[store.AgentID]store.Status, error) {
	return store.Get(ctx, cache, func(t *store.Tx) (map[store.AgentID]store.Status, error) { return t.Statuses(machine) })
}

func saveStatuses(ctx context.Context, cache *store.Cache, machine archive.Machine, changes map[store.AgentID]store.Status) error {
	if len(changes) == 0 {
		return nil
	}
	return cache.Write(ctx, func(b *store.Batch) error {
		for id, status := range changes {
			if err := b.SaveStatus(machine, id, status); err != nil {
				return err
			}
		}
		return nil
	})
}

// FollowStatuses calls ReadStatuses until ctx ends.
func FollowStatuses(ctx context.Context, cache *store.Cache, env reader.Env) {
	ticker := time.NewTicker(statusInterval)
	defer ticker.Stop()
	for {
		_ = ReadStatuses(ctx, cache, env) // the indexer reports a cache that cannot be written
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// CurrentStatuses is what this machine's agents say now, if their processes still run.
func CurrentStatuses(env reader.Env) map[store.AgentID]store.Status {
	current := map[store.AgentID]store.Status{}
	for _, said := range formats.Statuses(env) {
		status := store.Status{Activity: said.Activity, Until: math.MaxInt64}
		switch runs, known := process.Runs(said.Process); {
		case !known:
			status.Activity = ""
		case !runs:
			status.Activity = replay.Gone
		case said.Activity == replay.Idle:
			// The next prompt may be read before the status that goes with it.
			status.Until = said.At
		}
		id := store.AgentID{Agent: said.Agent, ID: said.ID}
		if other, seen := current[id]; !seen || slices.Index(strength, status.Activity) > slices.Index(strength, other.Activity) {
			current[id] = status
		}
	}
	return current
}

// statusChanges lists what must be saved. A process is gone as of when that was first seen, so that later records count as life.
func statusChanges(saved, current map[store.AgentID]store.Status, now time.Time) map[store.AgentID]store.Status {
	gone := store.Status{Activity: replay.Gone, Until: now.UnixMilli()}
	changes := map[store.AgentID]store.Status{}
	for id, status := range current {
		if status.Activity == replay.Gone && saved[id].Activity != replay.Gone {
			changes[id] = gone
		} else if status.Activity != replay.Gone && status != saved[id] {
			changes[id] = status
		}
	}
	for id, status := range saved {
		switch _, listed := current[id]; {
		case listed:
		case status.Activity != replay.Gone:
			changes[id] = gone
		case status.Until < now.Add(-rememberGone).UnixMilli():
			changes[id] = store.Status{}
		}
	}
	return changes
}
