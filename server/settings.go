package server

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/flight"
	protocol "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/gqc-dev/gqc/frontend"
	sessionstate "github.com/gqc-dev/gqc/internal/compiler/session"
)

// SetSessionOptions is SET, or for no value RESET.
func (c *commands) SetSessionOptions(ctx context.Context, request *flight.SetSessionOptionsRequest) (*flight.SetSessionOptionsResult, error) {
	refused := map[string]*flight.SetSessionOptionsResultError{}
	for name, option := range request.GetSessionOptions() {
		if !sessionstate.IsSetting(name) {
			refused[name] = &flight.SetSessionOptionsResultError{Value: flight.SetSessionOptionsResultErrorInvalidName}
			continue
		}
		sql := "RESET " + frontend.QuoteIdentifier(name)
		if option.GetOptionValue() != nil {
			sql = fmt.Sprintf("SET %s = '%s'", frontend.QuoteIdentifier(name), strings.ReplaceAll(textOf(option), "'", "''"))
		}
		if _, err := sessionOf(ctx).Exec(ctx, sql, nil); err != nil {
			refused[name] = &flight.SetSessionOptionsResultError{Value: flight.SetSessionOptionsResultErrorInvalidValue}
		}
	}
	offerKey(ctx)
	return &flight.SetSessionOptionsResult{Errors: refused}, nil
}

// textOf is empty for a list, which no setting takes.
func textOf(option *flight.SessionOptionValue) string {
	switch value := option.GetOptionValue().(type) {
	case *protocol.SessionOptionValue_BoolValue:
		return fmt.Sprint(value.BoolValue)
	case *protocol.SessionOptionValue_Int64Value:
		return fmt.Sprint(value.Int64Value)
	case *protocol.SessionOptionValue_DoubleValue:
		return fmt.Sprint(value.DoubleValue)
	}
	return option.GetStringValue()
}

func (*commands) GetSessionOptions(ctx context.Context, _ *flight.GetSessionOptionsRequest) (*flight.GetSessionOptionsResult, error) {
	options := map[string]*flight.SessionOptionValue{}
	for name, text := range sessionOf(ctx).Settings() {
		options[name] = &flight.SessionOptionValue{OptionValue: &protocol.SessionOptionValue_StringValue{StringValue: text}}
	}
	return &flight.GetSessionOptionsResult{SessionOptions: options}, nil
}

func (c *commands) CloseSession(ctx context.Context, _ *flight.CloseSessionRequest) (*flight.CloseSessionResult, error) {
	c.server.sessions.close(sessionOf(ctx))
	err := grpc.SetHeader(ctx, metadata.Pairs("set-cookie", sessionCookie+"=; Max-Age=0"))
	return &flight.CloseSessionResult{Status: flight.CloseSessionResultClosed}, err
}
