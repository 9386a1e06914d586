package cursoreditor

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Only these members of a chat's rows are kept. Among the rest are encryption keys, drafts and copies of whole files.
var (
	openingFields = strings.Fields(`_v createdAt modelConfig chatTitle name workspaceIdentifier subagentInfo`)
	timeFields    = strings.Fields(`lastUpdatedAt conversationCheckpointLastUpdatedAt lastSendTime`)
	statusFields  = append(strings.Fields(`status unfinishedRunAt hasBlockingPendingActions`), timeFields...)
	bubbleFields  = strings.Fields(`type bubbleId id text thinking createdAt timingInfo tokenCount modelInfo modelType
		errorDetails turnDurationMs workspaceUris images`)
	callFields = strings.Fields(`name toolCallId status userDecision rawArgs error additionalData`)
)

// keptBubble is what is archived of a message. One that has no row has no columns.
type keptBubble struct {
	reader.Row
	hash uint64
	// fields and call are its members, and those of its call.
	fields, call reader.Object
}

func (b *keptBubble) add(column, value string) {
	b.Columns, b.Values, b.hash = append(b.Columns, column), append(b.Values, value), mix(b.hash, replay.KeyOf(value))
}

// keepOf takes the members to keep out of a message, and adds the file before and after its edit.
func keepOf(query reader.Query, value string) (b keptBubble, err error) {
	if value == "" {
		return b, nil
	}
	if !gjson.Valid(value) {
		b.add("value", "")
		return b, nil
	}
	b.fields = reader.Raw(value).Fields()
	b.call = b.fields.Raw("toolFormerData").Fields()
	result := b.call.Get("result").String()
	b.add("value", b.fields.Only(bubbleFields...))
	b.add("call", b.call.Only(callFields...))
	// A search's parameters hold the keys to the project's index.
	b.add("parameters", reader.Split(reader.Inner(b.call.Get("params"))).Without("repositoryInfo", "parsingResult", "codeResults"))
	b.add("result", result)
	named := reader.Raw(result).Fields()
	for _, column := range []string{"before", "after"} {
		if key := named.Text(column + "ContentId"); strings.HasPrefix(key, contentKey) && err == nil {
			// The space keeps a file that is itself JSON from being archived as anything but text.
			err = query(`SELECT ' ' || CAST(value AS TEXT) FROM cursorDiskKV WHERE key = ?`, []any{key}, func(row reader.Row) error {
				b.add(column, row.Text(0))
				return nil
			})
		}
	}
	return b, err
}

// mayGrow says whether a message is the agent's and can still get more: its call's result or, if it is the last, anything.
func (b *keptBubble) mayGrow(isLast bool) bool {
	if b.fields.Raw("type") != "2" || b.fields.Text("bubbleId") == "" || b.fields.Get("errorDetails").IsObject() {
		return false
	}
	if b.call.Text("name") == "" {
		return isLast && b.fields.Get("turnDurationMs").Int() == 0
	}
	return !slices.Contains([]string{"completed", "error", "cancelled"}, b.call.Text("status"))
}

// parts has a bit for each thing that a message has, in the order in which they are read.
type parts uint8

func (b *keptBubble) parts() (all parts) {
	thinks := strings.TrimSpace(b.fields.Raw("thinking").Fields().Text("text")) != ""
	says, calls := strings.TrimSpace(b.fields.Text("text")) != "", b.call.Text("name") != ""
	ends := b.fields.Get("errorDetails").IsObject() || b.fields.Get("turnDurationMs").Int() > 0 || b.call.Text("status") == "cancelled"
	for i, has := range []bool{b.fields.Raw("type") == "2", thinks, says, calls, ends} {
		if has {
			all |= 1 << i
		}
	}
	return all
}

// follow says whether a message can be read again after an earlier form of it. Only the last can gain parts, and only at its end.
func (p parts) follow(earlier parts, isLast bool) bool {
	return p == earlier || isLast && p&(1<<bits.Len8(uint8(earlier))-1) == earlier
}
