package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/metadata"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

const mistakesTrailer = "gqc-mistakes-bin"

// mistake has a place in the request's SQL.
type mistake struct {
	Pos     ir.Pos
	Message string
}

// Trailer gives the places of an error's mistakes, if they are all in the request's own SQL.
func (r Request) Trailer(err error) metadata.MD {
	found, _ := errors.AsType[frontend.Diagnostics](err)
	var mistakes []mistake
	for _, d := range found {
		if d.File.Text != r.SQL || strings.Contains(d.Message, "\n") {
			return nil
		}
		mistakes = append(mistakes, mistake{d.Pos, localpath.Mask(d.Message)})
	}
	encoded, problem := json.Marshal(mistakes)
	if problem != nil || len(mistakes) == 0 {
		return nil
	}
	return metadata.Pairs(mistakesTrailer, string(encoded))
}

// refusal is the server's answer to a statement that failed.
type refusal struct {
	message  string
	mistakes []mistake
}

func refusalOf(message string, trailer metadata.MD) error {
	if problem, isParameter := strings.CutPrefix(message, runtime.ErrParameter.Error()); isParameter {
		return fmt.Errorf("%w%s", runtime.ErrParameter, problem)
	}
	r := &refusal{message: message}
	for _, encoded := range trailer[mistakesTrailer] {
		_ = json.Unmarshal([]byte(encoded), &r.mistakes) // the message does without them
	}
	return r
}

// Error ends in a line break if it has several lines, which is how the command knows to keep them.
func (r *refusal) Error() string {
	if strings.Contains(r.message, "\n") {
		return r.message + "\n"
	}
	return r.message
}

// Placed returns the error of a statement with its mistakes where they are in its file. The server knew only the statement.
func Placed(err error, statement *frontend.Statement) error {
	refused, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || len(refused.mistakes) == 0 {
		return err
	}
	start, _ := errors.AsType[frontend.Diagnostic](statement.Errorf(""))
	var all frontend.Diagnostics
	for _, m := range refused.mistakes {
		if m.Pos.Line < 1 || m.Pos.Column < 1 || m.Pos.Line > strings.Count(statement.SQL, "\n")+1 {
			return err
		}
		if m.Pos.Line == 1 {
			m.Pos.Column += start.Pos.Column - 1
		}
		m.Pos.Line += start.Pos.Line - 1
		all = append(all, frontend.Diagnostic{File: statement.File, Pos: m.Pos, Message: m.Message})
	}
	return all
}
