package feed

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// longestSilence ends a connection. It is counted by the wall clock, so waking from a sleep ends one at once.
	longestSilence = 5 * Heartbeat
	// maxBanner is how much may come before the greeting.
	maxBanner = 64 << 10
)

var errSilent = errors.New("it has stopped answering")

// Dial starts the feed on a machine. The connection lasts until ctx ends, Close is called or the feed fails.
func Dial(ctx context.Context, m Machine) (*Conn, error) {
	words := m.command()
	ctx, end := context.WithCancelCause(ctx)
	process, said := exec.CommandContext(ctx, words[0], words[1:]...), &outputTail{}
	process.Stderr, process.WaitDelay = said, time.Second
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := cmp.Or(inErr, outErr, process.Start()); err != nil {
		end(err)
		return nil, &Refused{fmt.Sprintf("%s cannot be run here: %v", words[0], cmp.Or(errors.Unwrap(err), err))}
	}
	// What the command has started may keep the pipes open after it is killed.
	context.AfterFunc(ctx, func() { _, _ = in.Close(), out.Close() })
	heard := &heardReader{Reader: out}
	heard.at.Store(time.Now().UnixMilli())
	go heard.watch(ctx, end)

	c := newConn(ctx, end, m.Name, in)
	c.heard = heard
	greeted := make(chan struct{})
	go func() {
		defer close(c.exited)
		stream := bufio.NewReaderSize(heard, maxBanner)
		err := c.readGreeting(stream)
		if err == nil {
			close(greeted)
			err = c.listen(stream)
		}
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			end(err)
		}
		// Its last words and its status say why it has closed its output.
		impatient := time.AfterFunc(2*time.Second, func() { end(errSilent) })
		defer impatient.Stop()
		_ = process.Wait()
		end(m.explain(process.ProcessState.ExitCode(), said.String(), c.Version != ""))
	}()
	select {
	case <-greeted:
		return c, nil
	case <-c.exited:
		return nil, context.Cause(ctx)
	}
}

func (c *Conn) readGreeting(stream *bufio.Reader) error {
	for read := 0; read < maxBanner; {
		line, err := stream.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			break
		} else if err != nil {
			return err
		}
		read += len(line)
		_, rest, greets := strings.Cut(string(line), Greeting)
		if !greets {
			continue
		}
		if strings.HasSuffix(rest, "\r\n") {
			return &Refused{"the command gives turnfold a terminal, which changes what it sends; leave out its -t"}
		}
		protocol, version, _ := strings.Cut(plain(rest), " ")
		if protocol != strconv.Itoa(Protocol) {
			return &Refused{fmt.Sprintf("turnfold %s there and this one cannot talk; install the same release on both", version)}
		}
		c.Version = cmp.Or(version, "of an unknown version")
		return nil
	}
	return &Refused{"what answers there is not turnfold's feed"}
}

// heardReader notes when it last got anything.
type heardReader struct {
	io.Reader
	at atomic.Int64
}

func (r *heardReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.at.Store(time.Now().UnixMilli())
	}
	return n, err
}

func (r *heardReader) silence() time.Duration { return time.Since(time.UnixMilli(r.at.Load())) }

// Silence is how long ago anything last came.
func (c *Conn) Silence() time.Duration { return c.heard.silence() }

func (r *heardReader) watch(ctx context.Context, end context.CancelCauseFunc) {
	for tick := time.Tick(time.Second); r.silence() < longestSilence; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
	end(errSilent)
}

// outputTail keeps the end of what a command says.
type outputTail struct {
	mutex sync.Mutex
	text  []byte
}

func (w *outputTail) Write(p []byte) (int, error) {
	const kept = 2 << 10
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.text = append(w.text, p...)
	w.text = w.text[max(len(w.text)-kept, 0):]
	return len(p), nil
}

func (w *outputTail) String() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return string(w.text)
}
