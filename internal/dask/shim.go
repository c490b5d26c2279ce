package dask

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

//go:embed shim.py
var shimSource string

//go:embed worker.py
var workerSource string

// shim is the Python process that is Dask's client.
type shim struct {
	sender
	input   io.Closer
	process *os.Process
	lastID  atomic.Int64
	waiting sync.Map // IDs to the channels for their answers

	ended chan struct{}
	err   error // why, once it has
}

// ErrStalled is wrapped by the error for a cluster that has been waited for in vain, so that connecting again would not help.
var ErrStalled = errors.New("the cluster cannot run queries")

// stalledStatus is how shim.py then exits.
const stalledStatus = 3

func startShim() (*shim, error) {
	cmd, err := pythonScript("shim.py", shimSource)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, "GQC_WORKER_SCRIPT="+workerSource)
	var printed tail
	cmd.Stderr = &printed
	input, noInput := cmd.StdinPipe()
	output, noOutput := cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &shim{sender: sender{to: input}, input: input, process: cmd.Process, ended: make(chan struct{})}
	go func() {
		s.listen(bufio.NewReader(output))
		_ = input.Close()
		_ = cmd.Wait() // what it printed says more
		s.err = lastWords(string(printed))
		if cmd.ProcessState.ExitCode() == stalledStatus {
			s.err = fmt.Errorf("%w: %w", ErrStalled, s.err)
		}
		close(s.ended)
	}()
	return s, nil
}

// tail keeps the end of what is written.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append((*t)[max(len(*t)-4096, 0):], p...)
	return len(p), nil
}

func (s *shim) listen(answers *bufio.Reader) {
	for {
		m, err := readMessage(answers)
		if err != nil {
			return
		}
		if answer, ok := s.waiting.Load(m.ID); ok {
			answer.(chan message) <- m
		}
	}
}

func (s *shim) newID() string { return strconv.FormatInt(s.lastID.Add(1), 10) }

// tell does not wait for an answer. It fails only if the process is ending, which the next question shows.
func (s *shim) tell(m message) {
	m.ID = s.newID()
	_ = s.send(m)
}

func (s *shim) ask(ctx context.Context, question message) (message, error) {
	question.ID = s.newID()
	answers := make(chan message, 1)
	s.waiting.Store(question.ID, answers)
	defer s.waiting.Delete(question.ID)
	_ = s.send(question) // fails only if the process is ending
	select {
	case answer := <-answers:
		if answer.Lost {
			return message{}, &Loss{answer.Error}
		}
		if answer.Error != "" {
			return message{}, errors.New(answer.Error)
		}
		return answer, nil
	case <-s.ended:
		return message{}, s.err
	case <-ctx.Done():
		_ = s.send(message{ID: question.ID, Op: "cancel"})
		return message{}, context.Cause(ctx)
	}
}

// Close ends the process, which first gets a moment to cancel what is running.
func (s *shim) Close() {
	_ = s.input.Close()
	select {
	case <-s.ended:
	case <-time.After(2 * time.Second):
		_ = s.process.Kill()
		<-s.ended
	}
}
