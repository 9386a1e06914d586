//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

func (w *world) fetch(address string) response { return (&server{world: w}).asGuest(address) }

func TestLinksInABucket(t *testing.T) {
	t.Parallel()
	storage := startS3(t)
	_, err := storage.PutBucketVersioning(t.Context(), &s3.PutBucketVersioningInput{
		Bucket: new("chats"), VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	})
	must(t, err)
	for name, try := range map[string]func(*testing.T, *world, s3Server){
		"life": bucketLinksLife, "refusals": bucketRefusals, "profile": bucketWithAProfile, "page": bucketOnThePage,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write(oneTurn())
			w.withAWS(storage.url)
			try(t, w, storage)
		})
	}
}

func bucketLinksLife(t *testing.T, w *world, storage s3Server) {
	link := w.okApart("share", "s", "--yes", "--to", "s3://chats/life/", "--expires", "1h", "--note", "Look at the flag").Out
	page := w.fetch(link)
	equal(t, "type", page.header.Get("Content-Type"), "text/html; charset=utf-8")
	holds(t, page.body, "The last chunk has no flag.", "Look at the flag")
	lacks(t, page.body, "upload.go:12", "<script")
	unsigned, _, _ := strings.Cut(link, "?")
	equal(t, "without its signature", w.fetch(unsigned).status, http.StatusForbidden)

	w.okApart("shares", "update", link, "--yes", "--hide", "chunk")
	holds(t, w.fetch(link).body, "The last [REDACTED]")
	w.failsApart("cannot be made to end sooner", "shares", "extend", link, "--expires", "1m")
	longer := w.okApart("shares", "extend", link).Out
	holds(t, longer, "X-Amz-Expires=6048")
	equal(t, "both addresses", []int{w.fetch(link).status, w.fetch(longer).status}, []int{200, 200})

	// The link remembers its server.
	w.env["AWS_ENDPOINT_URL"] = "http://127.0.0.1:" + freePorts(t, 1)[0]
	w.okApart("revoke", link)
	equal(t, "once revoked", []int{w.fetch(longer).status, storage.versions("chats", "life/")}, []int{404, 0})
	w.env["AWS_ENDPOINT_URL"] = storage.url

	brief := w.okApart("share", "s", "--yes", "--to", "s3://chats/life", "--expires", "3s").Out
	eventually(t, "the bucket itself ends the link", func() bool { return w.fetch(brief).status == http.StatusForbidden })
	eventually(t, "listing deletes it", func() bool { return w.linksApart()[0].Gone })
	w.okApart("share", "s", "--yes", "--to", "s3://chats/life")
	w.okApart("forget", "s")
	equal(t, "files left", storage.versions("chats", "life/"), 0)
}

func bucketRefusals(t *testing.T, w *world, storage s3Server) {
	w.failsApart("7 days at most", "share", "s", "--yes", "--to", "s3://chats/refused", "--expires", "8d")
	w.failsApart("cannot follow", "share", "s", "--yes", "--to", "s3://chats/refused", "--follow")
	w.failsApart("lets anyone read", "share", "s", "--yes", "--to", "s3://open")
	w.env["AWS_SECRET_ACCESS_KEY"] = "mistyped"
	w.failsApart("SignatureDoesNotMatch", "share", "s", "--yes", "--to", "s3://chats/refused")
	equal(t, "files and links", []int{storage.versions("open", ""), storage.versions("chats", "refused/"), len(w.linksApart())},
		[]int{0, 0, 0})
}

func bucketWithAProfile(t *testing.T, w *world, storage s3Server) {
	ends := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	keys := filepath.Join(w.home, "keys.json")
	const form = `{"Version": 1, "AccessKeyId": %q, "SecretAccessKey": %q, "Expiration": %q}`
	must(t, os.WriteFile(keys, fmt.Appendf(nil, form, s3KeyID, s3Secret, ends.Format(time.RFC3339)), 0o600))
	w.withAWSProfile("credential_process = cat "+keys, "region = eu-west-1")
	link := w.okApart("share", "s", "--yes", "--to", "s3://chats/profile").Out
	holds(t, link, "eu-west-1")
	equal(t, "the expiry is the credentials'", w.linksApart()[0].Expires.UTC(), ends)
	delete(w.env, "AWS_PROFILE")
	w.okApart("revoke", link)
	equal(t, "files left", storage.versions("chats", "profile/"), 0)
}

func bucketOnThePage(t *testing.T, w *world, storage s3Server) {
	s := w.spawn(os.Interrupt)
	s.awaitIndexed()
	form := s.previewWith("to", "bucket", "bucket", "chats/page", "expires", "30d", "remember", "1")
	equal(t, "the expiries on offer", texts(form.Find(`[name="expires"] option`)), []string{"1 hour", "1 day", "7 days"})
	form.confirm()
	link := text(s.page("/shares").Find(".link code"))
	equal(t, "status", w.fetch(link).status, http.StatusOK)
	equal(t, "the next form's destination", s.page("/sessions/s/share").Find("#bucket").AttrOr("value", ""), "s3://chats/page")
	address, err := url.Parse(link)
	must(t, err)
	_, err = storage.DeleteObject(t.Context(),
		&s3.DeleteObjectInput{Bucket: new("chats"), Key: new(strings.TrimPrefix(address.Path, "/chats/"))})
	must(t, err)
	holds(t, text(s.page("/shares").Find(".link.expired")), "S3 bucket s3://chats/page", "no longer has this link")
	w.failsApart("no longer has this link", "shares", "update", link, "--yes")
}

func TestABucketNeedsCredentialsThatTheUserGave(t *testing.T) {
	t.Parallel()
	storage := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the bucket was asked") }))
	defer storage.Close()
	w := newWorld(t)
	w.write(oneTurn())
	w.withAWS(storage.URL)
	w.env["AWS_SESSION_TOKEN"] = "madeup"
	w.failsApart("credentials are temporary", "share", "s", "--to", "s3://chats")
	delete(w.env, "AWS_SESSION_TOKEN")
	w.withAWSProfile("region = eu-west-1")
	w.failsApart("there are no AWS credentials", "share", "s", "--yes", "--to", "s3://chats")
}

func TestABucketInAnotherRegionIsFound(t *testing.T) {
	t.Parallel()
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch signature := r.Header.Get("Authorization") + r.URL.Query().Get("X-Amz-Credential"); {
		case signature == "":
			w.WriteHeader(http.StatusForbidden)
		case !strings.Contains(signature, "/eu-north-1/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
		}
	}))
	defer storage.Close()
	w := newWorld(t)
	w.write(oneTurn())
	w.withAWS(storage.URL)
	link := w.okApart("share", "s", "--yes", "--to", "s3://chats").Out
	holds(t, link, "eu-north-1")
	w.okApart("revoke", link)
}
