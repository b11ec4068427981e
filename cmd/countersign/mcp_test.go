package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/portal/api"
	"countersign/portal/auth"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// editor is the SDK's client, connected to the real command. The client fails on any output that is not protocol.
type editor struct {
	t *testing.T
	*mcp.ClientSession
}

func startEditor(s shell) editor {
	cmd := exec.CommandContext(s.t.Context(), "countersign", "mcp")
	cmd.Env, cmd.Stderr = s.env, s.t.Output()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "editor", Version: "1"}, nil).
		Connect(s.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	Must(s.t, err)
	return editor{s.t, session}
}

func (e editor) call(tool, arguments string, wantError bool) string {
	e.t.Helper()
	result, err := e.CallTool(e.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	Must(e.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != wantError {
		e.t.Fatalf("%s %s gives %s", tool, arguments, text)
	}
	return text
}

func (e editor) answer(tool, arguments string) string {
	e.t.Helper()
	return e.call(tool, arguments, false)
}

func (e editor) refusal(tool, arguments string) string {
	e.t.Helper()
	return e.call(tool, arguments, true)
}

// serveToEditor serves the API, and fails the test on any call but a read, a preview or a submission.
func serveToEditor(t *testing.T, w *World) string {
	gin.SetMode(gin.ReleaseMode)
	handler := api.New(api.Options{Portal: w.Portal, Auth: auth.NewAccounts(w.Portal, Actors), Log: w.Options.Log})
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		route := r.Method + " " + strings.TrimPrefix(r.URL.Path, api.Prefix)
		isAllowed := r.Method == http.MethodGet || route == "POST /previews" || route == "POST /requests"
		if !isAllowed || strings.Contains(route, "review") != (route == "POST /previews") {
			t.Errorf("countersign mcp called %s", route)
		}
		handler.ServeHTTP(response, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func queueAndRole(queueSettings, more string) string {
	return fmt.Sprintf(`{"team": "payments", "environment": "dev", "service": "checkout", "reason": "Checkout."%s,
		"items": [{"template": "aws-sqs-queue", "inputs": {"name": "orders"%s}},
		{"template": "aws-iam-role", "inputs": {"name": "checkout", "service_account": "checkout",
			"access": [{"resource": "orders", "level": "consume"}]}}]}`, more, queueSettings)
}

func TestAnEditorTakesARequestFromPreviewToSubmitted(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.SetPolicy(map[string]string{"more.rego": `package countersign
deny contains {"rule": "no-secrets", "field": "description", "message": "Say what it is for."} if {
	input.inputs.description == "Secret."
}`})
	})
	e := startEditor(shellOf(t, serveToEditor(t, w), "dev1"))
	tools, err := e.ListTools(t.Context(), nil)
	Must(t, err)
	for _, tool := range tools.Tools {
		schema, err := json.Marshal(tool.InputSchema)
		Must(t, err)
		if tool.Annotations.ReadOnlyHint == (tool.Name == "submit_request") || strings.Contains(string(schema), "$ref") {
			t.Errorf("%s has %+v and %s", tool.Name, tool.Annotations, schema)
		}
	}
	Contains(t, e.answer("list_templates", `{}`), "aws-sqs-queue", "payments")
	Contains(t, e.answer("get_template", `{"template": "aws-sqs-queue"}`), "retention_seconds")
	Contains(t, e.answer("list_request_fields", `{}`), "items")

	const key = `, "idempotency_key": "checkout-1"`
	for _, tool := range []string{"preview_request", "submit_request"} {
		Contains(t, e.refusal(tool, queueAndRole(`, "retention_seconds": 1`, key)),
			"items[0].retention_seconds: Item 1 (orders)")
		Contains(t, e.refusal(tool, queueAndRole(`, "description": "Secret."`, key)),
			"items[0].description: Item 1 (orders): Say what it is for.")
		Contains(t, e.refusal(tool, queueAndRole("", key+`, "decision": "approve"`)), "decision")
	}
	Contains(t, e.refusal("submit_request", queueAndRole("", "")), "idempotency_key")
	const afterBundle = `{"team": "payments", "environment": "dev", "reason": "Shop.", "items": [
		{"template": "service", "inputs": {"name": "shop", "queue": true}},
		{"template": "aws-sqs-queue", "inputs": {"name": "mail", "description": "Secret."}},
		{"template": "aws-sqs-queue", "inputs": {"name": "jobs"}}]}`
	Contains(t, e.refusal("preview_request", afterBundle), "- items[1].description: Item 2 (mail): Say what it is for.")

	var preview api.Preview
	var request api.Request
	Must(t, json.Unmarshal([]byte(e.answer("preview_request", queueAndRole("", ""))), &preview))
	Must(t, json.Unmarshal([]byte(e.answer("submit_request", queueAndRole("", key))), &request))
	if request.Digest != preview.Digest || request.State != workflow.Open || len(request.Items) != 2 ||
		request.Via != workflow.ViaMCP {
		t.Fatalf("the preview %+v became %+v", preview, request)
	}
	Contains(t, e.answer("submit_request", queueAndRole("", key)), request.ID)
	Contains(t, e.answer("list_requests", `{"state": "open"}`), request.ID)
	Contains(t, e.refusal("get_request", `{"id": "`+request.ID+`/reviews"}`), "id: ")
	Contains(t, e.refusal("get_request", `{"id": ".."}`), "id: ")

	w.Await(w.Approve(SecOps2, w.Request(request.ID)).ID, workflow.Merged)
	queue := request.Items[0].Resource
	Contains(t, e.answer("get_request", `{"id": "`+request.ID+`"}`), `"state":"merged"`, `"via":"mcp"`)
	Contains(t, e.answer("list_resources", `{"service": "checkout"}`), queue)
	Contains(t, e.answer("get_resource", `{"id": "`+queue+`"}`), QueueARN("orders"))
	Contains(t, e.answer("get_outputs", `{"resources": "`+queue+`"}`), QueueARN("orders"))
	Contains(t, e.answer("get_service_outputs", `{"team": "payments", "service": "checkout", "environment": "dev"}`),
		QueueARN("orders"))
	Must(t, e.Close())
}

func TestAnEditorIsToldToSignIn(t *testing.T) {
	t.Parallel()
	e := startEditor(newShell(t))
	Contains(t, e.refusal("list_templates", `{}`), "countersign login")
	Must(t, e.Close())
}
