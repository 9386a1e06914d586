package e2e

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"turnfold/replay/formats/sample"
)

const genAIData = `[{"id": "openai", "models": [{"id": "gpt-next", "match": {"or": [{"equals": "gpt-next-codex"}]},
	"prices": [
		{"prices": {"input_mtok": {"base": 1, "tiers": [{"start": 199999, "price": 2}]}, "output_mtok": 8}},
		{"constraint": {"start_date": "2099-01-01"}, "prices": {"input_mtok": 50, "output_mtok": 80}},
		{"constraint": {"start_time": "01:00:00Z", "end_time": "04:00:00Z"}, "prices": {"input_mtok": 70, "output_mtok": 80}}],
	"price_variants": [{"when": {"service_tier": "priority"}, "prices": {"input_mtok": 3}}]}]}]`

const piData = `{"api": {"a": {"id": "claude-next", "cost": {"input": 10, "output": 50}}, "b": {"id": "gpt-next", "cost": {"input": 9, "output": 9}}}}`

// priceServer publishes both sources as their real hosts do, and counts its requests.
func priceServer(t *testing.T, requests *atomic.Int32) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/data.json":
			fmt.Fprint(w, genAIData)
		case "/cut.json":
			fmt.Fprint(w, genAIData[:len(genAIData)-3])
		case "/latest":
			fmt.Fprintf(w, `{"dist": {"tarball": "http://%s/pi.tgz"}}`, r.Host)
		case "/pi.tgz":
			packed := gzip.NewWriter(w)
			files := tar.NewWriter(packed)
			err := files.WriteHeader(&tar.Header{Name: "package/dist/providers/data/anthropic.json", Size: int64(len(piData))})
			fmt.Fprint(files, piData)
			if err := errors.Join(err, files.Close(), packed.Close()); err != nil {
				t.Error(err)
			}
		case "/login":
			fmt.Fprint(w, "<html>Sign in</html>")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// spending is a chat in which each model reads 300,000 tokens.
func spending(models ...string) *sample.Chat {
	chat := sample.NewChat(sample.UUID("spending"), longAgo).User("Go.")
	for _, model := range models {
		chat.Record("assistant", object{"message": object{"id": model, "model": model,
			"content": "Done.", "usage": object{"input_tokens": 300_000}}})
	}
	return chat
}

func totalCost(w *world) usageJSON {
	return decoded[struct{ Total usageJSON }](w, "usage", "--json").Total
}

func TestUpdatingPrices(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var requests atomic.Int32
	url := priceServer(t, &requests)
	w.write(spending("gpt-next-codex", "claude-next", "claude-opus-4-8", "mine"))
	equal(t, "unpriced at first", len(totalCost(w).Unpriced), 3)
	const own = "mine\t100\t100\n"
	must(t, os.WriteFile(filepath.Join(w.data, "prices.tsv"), []byte(own), 0o600))

	w.ok("prices", "update", "--genai-prices", url+"/data.json", "--pi-ai", url+"/latest")
	want := usageJSON{Tokens: 1_200_000, CostUSD: new(0.6 + 3 + 1.5 + 30)}
	equal(t, "after the update", totalCost(w), want)
	holds(t, w.ok("prices", "openai/gpt-next"), "200000", "2099-01-01", "fast")
	equal(t, "requests", requests.Load(), 3)

	for _, c := range []struct{ genAI, pi, message string }{
		{"/gone", "/latest", "404"}, {"/login", "/latest", "not the data of genai-prices"}, {"/cut.json", "/latest", "not the data of"},
		{"/data.json", "/login", "not the package pi-ai"},
	} {
		w.fails(c.message, "prices", "update", "--genai-prices", url+c.genAI, "--pi-ai", url+c.pi)
	}
	equal(t, "after failed updates", totalCost(w), want)
	kept, err := os.ReadFile(filepath.Join(w.data, "prices.tsv"))
	must(t, err)
	equal(t, "the user's file", string(kept), own)

	must(t, os.WriteFile(filepath.Join(w.data, "list-prices.tsv"), []byte("# List prices of 2020-01-01.\nclaude-opus-4-8\t99\t99\n"), 0o600))
	equal(t, "with prices older than the built-in ones", *totalCost(w).CostUSD, 31.5)
}

func TestAFaultyPriceFileStopsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(spending("claude-opus-4-8", "us.anthropic.claude-opus-4-8-20260101-v1:0"))
	w.ok("index")
	path := filepath.Join(w.data, "prices.tsv")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("model\toutput\tinput\r\nclaude-opus-4-8\t50\t10\r\n")
	must(t, err)
	must(t, os.WriteFile(path, []byte(wide), 0o600))
	equal(t, "from a spreadsheet's Unicode text", *totalCost(w).CostUSD, 6)

	must(t, os.WriteFile(path, []byte("claude-opus-4-8\t10\t50\nmine\t\t15\n"), 0o600))
	const message = "prices.tsv is not used: line 2: mine has no input price"
	_, told, status := w.run("index")
	holds(t, told, message)
	equal(t, "the status of index", status, 0)
	page := w.serve().page("/usage")
	holds(t, text(page.Find("[role=alert]")), message)
	equal(t, "models", texts(page.Find("#models td")), []string{"claude-opus-4-8", "600k", "$3.00"})
}

func TestClaudeCodesOwnTotal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := spending("claude-opus-4-8").User("More.").Answer("Yes.")
	chat.Lines = append(chat.Lines, fmt.Sprintf(`{"type":"cost-state","sessionId":%q,"startTime":%d,"modelUsage":{
		"claude-opus-4-8[1m]":{"inputTokens":300000,"costUSD":7},
		"claude-haiku-4-5":{"inputTokens":1000000,"outputTokens":9000,"cacheReadInputTokens":900000,"cacheCreationInputTokens":91000,"costUSD":2}}}`, chat.ID, longAgo.UnixMilli()))
	chat.Lines[len(chat.Lines)-1] = strings.ReplaceAll(chat.Lines[len(chat.Lines)-1], "\n", "")
	w.write(chat)
	equal(t, "usage", totalCost(w), usageJSON{Tokens: 2_300_000, CostUSD: new(9.0)})
	type export struct{ Totals usageJSON }
	equal(t, "the whole", decoded[export](w, "export", chat.ID, "--format", "json").Totals, totalCost(w))
	if last := decoded[export](w, "export", chat.ID, "--format", "json", "--turns", "2").Totals; last.Tokens >= 300_000 {
		t.Errorf("the last turn alone has %d tokens", last.Tokens)
	}
}
