//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const (
	s3KeyID  = "madeupkeyid"
	s3Secret = "madeupsecret"
	// Anyone may read the bucket "open".
	s3Identities = `{"identities": [
		{"name": "ana", "credentials": [{"accessKey": "` + s3KeyID + `", "secretKey": "` + s3Secret + `"}], "actions": ["Admin"]},
		{"name": "anonymous", "actions": ["Read:open"]}]}`
)

// s3Server is SeaweedFS on loopback, with the buckets "chats" and "open".
type s3Server struct {
	t   testing.TB
	url string
	*s3.Client
}

func startS3(t testing.TB) s3Server {
	if _, err := exec.LookPath("weed"); err != nil {
		skip(t, "SeaweedFS's weed was not found; install it to test buckets")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "s3.json"), []byte(s3Identities), 0o600))
	args := []string{
		"server", "-dir", dir, "-ip", "127.0.0.1", "-ip.bind", "127.0.0.1", "-master.peers", "none", "-master.telemetry=false",
		"-master.volumeSizeLimitMB", "16", "-volume.max", "40", "-s3", "-s3.config", filepath.Join(dir, "s3.json"), "-s3.port.iceberg", "0",
	}
	ports := freePorts(t, 8)
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+part+".port", ports[2*i], "-"+part+".port.grpc", ports[2*i+1])
	}
	process := exec.CommandContext(t.Context(), "weed", args...)
	process.Dir, process.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}
	must(t, process.Start())
	t.Cleanup(func() {
		_ = process.Wait()
		// It puts these here whatever it is told.
		for _, port := range ports {
			sockets, _ := filepath.Glob("/tmp/seaweedfs-*-" + port + ".sock")
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
	})
	s := s3Server{t: t, url: "http://127.0.0.1:" + ports[0]}
	s.Client = s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: &s.url, UsePathStyle: true, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(s3KeyID, s3Secret, ""),
	})
	for _, name := range []string{"chats", "open"} {
		eventually(t, "the bucket is made", func() bool {
			_, err := s.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name})
			return err == nil
		})
	}
	return s
}

func freePorts(t testing.TB, count int) (ports []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// versions counts all that a bucket keeps under a prefix.
func (s s3Server) versions(bucket, prefix string) int {
	s.t.Helper()
	kept, err := s.ListObjectVersions(s.t.Context(), &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: &prefix})
	must(s.t, err)
	return len(kept.Versions)
}

// withAWS sends the world's S3 requests to a server of the test. Its metadata address is one too, which nothing may ask.
func (w *world) withAWS(endpoint string) {
	metadata := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		w.t.Errorf("the metadata address was asked for %s", r.URL.Path)
	}))
	w.t.Cleanup(metadata.Close)
	maps.Copy(w.env, map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": s3KeyID, "AWS_SECRET_ACCESS_KEY": s3Secret,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT": metadata.URL, "AWS_DEFAULTS_MODE": "auto", "PATH": os.Getenv("PATH"),
	})
}

// withAWSProfile takes the place of the keys in the environment.
func (w *world) withAWSProfile(lines ...string) {
	delete(w.env, "AWS_ACCESS_KEY_ID")
	delete(w.env, "AWS_SECRET_ACCESS_KEY")
	w.env["AWS_PROFILE"] = "work"
	must(w.t, os.MkdirAll(filepath.Join(w.home, ".aws"), 0o700))
	must(w.t, os.WriteFile(filepath.Join(w.home, ".aws", "config"),
		fmt.Appendf(nil, "[profile work]\n%s\n", strings.Join(lines, "\n")), 0o600))
}
