package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/cmd/countersign/internal/remote/client"
	"countersign/portal/api"
	"countersign/portal/workflow"
)

// readTool is a GET of the API. Its parameters are texts, and those that the path does not hold go in the query.
type readTool struct {
	name, description, path string
	required, optional      []string
	// omit names the members to leave out of each of the answer's items, to keep the answer short.
	omit []string
}

// repeatedInItems are the members of a request's items that the request also has for all of them together.
var repeatedInItems = []string{"files", "steps", "access", "policy"}

var readTools = []readTool{{
	name: "list_templates", path: "templates", omit: []string{"schema", "readme"},
	description: "List what can be requested, with the teams and environments that you can request it for.",
}, {
	name: "get_template", path: "templates/{template}", required: []string{"template"},
	optional:    []string{"team", "environment", "location"},
	description: "Describe a template: its guide, and the JSON Schema of the inputs that a request for it takes.",
}, {
	name: "list_request_fields", path: "request-fields",
	description: "List the fields, such as a ticket, that this company asks for in a request's fields.",
}, {
	name: "list_requests", path: "requests", omit: []string{"policy"},
	optional:    []string{"q", "team", "environment", "template", "state", "cursor"},
	description: "List the requests that you may see.",
}, {
	name: "get_request", path: "requests/{id}", required: []string{"id"}, omit: repeatedInItems,
	description: "Read a request. Its standing says why it is in its state, and who can act.",
}, {
	name: "list_resources", path: "resources",
	optional:    []string{"q", "team", "environment", "template", "service", "cursor"},
	description: "List the resources that you may see.",
}, {
	name: "get_resource", path: "resources/{id}", required: []string{"id"},
	description: "Read a resource, with its settings, status and outputs.",
}, {
	name: "get_outputs", path: "env", required: []string{"resources"},
	description: "List the environment variables that an application needs for some resources. No secret value is given.",
}, {
	name: "get_service_outputs", path: "services/{team}/{service}/env",
	required:    []string{"team", "service", "environment"},
	description: "Like get_outputs, for all the resources of a service in one environment.",
}}

func (s *server) addTools(protocol *mcp.Server) {
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	for _, t := range readTools {
		tool := &mcp.Tool{Name: t.name, Description: t.description, InputSchema: t.schema(), Annotations: readOnly}
		mcp.AddTool(protocol, tool,
			func(ctx context.Context, _ *mcp.CallToolRequest, args map[string]string) (*mcp.CallToolResult, any, error) {
				return resultOf(s.read(ctx, t, args)), nil, nil
			})
	}
	// The API checks a draft, rather than the SDK, because its errors name the item and the field.
	protocol.AddTool(&mcp.Tool{
		Name: "preview_request", InputSchema: draftSchema(), Annotations: readOnly,
		Description: "Show the files, the permissions and the approvals that a request would have, or why it would be " +
			"refused. It stores nothing. Describe one resource directly, or several in items.",
	}, draftHandler(s.preview))
	protocol.AddTool(&mcp.Tool{
		Name: "submit_request", InputSchema: submissionSchema(), Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
		Description: "Submit a draft that you have previewed, in the signed-in person's name. It merges once it has " +
			"the approvals that the preview showed, which is at once if it needs none.",
	}, draftHandler(s.submit))
}

func draftHandler(run func(context.Context, object) (object, error)) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var draft object
		isObject := json.Unmarshal(request.Params.Arguments, &draft) == nil && draft != nil
		if !isObject {
			return resultOf(nil, errors.New("the arguments must be an object that describes the request")), nil
		}
		return resultOf(run(ctx, draft)), nil
	}
}

// plainSegment keeps an argument from leading to another route, as ".." could behind a proxy.
var plainSegment = regexp.MustCompile(`^\w[\w.-]*$`)

func (s *server) read(ctx context.Context, t readTool, args map[string]string) (object, error) {
	segments, query := strings.Split(t.path, "/"), url.Values{}
	for name, value := range args {
		i := slices.Index(segments, "{"+name+"}")
		switch {
		case i < 0:
			query.Set(name, value)
		case plainSegment.MatchString(value):
			segments[i] = value
		default:
			return nil, fmt.Errorf("%s: give only the name or the id, as a list shows it", name)
		}
	}
	answer, err := s.call(ctx, client.Call{Method: http.MethodGet, Path: client.Path(segments...), Query: query})
	if err != nil {
		return nil, err
	}
	return answer.Value.withoutInItems(t.omit)
}

func (s *server) preview(ctx context.Context, draft object) (object, error) {
	delete(draft, keyArgument)
	answer, err := s.call(ctx, client.Call{
		Method: http.MethodPost, Path: client.Path("previews"), Body: draft, Repeatable: true,
	})
	if err != nil {
		return nil, err
	}
	var preview api.Preview
	if err := json.Unmarshal(answer.JSON, &preview); err != nil {
		return nil, err
	}
	if !preview.Valid {
		return nil, previewRefusal(preview)
	}
	return answer.Value.withoutInItems(repeatedInItems)
}

func (s *server) submit(ctx context.Context, draft object) (object, error) {
	var key string
	if json.Unmarshal(draft[keyArgument], &key) != nil || !client.ValidIdempotencyKey(key) {
		return nil, errors.New(keyArgument + ": give a new text of up to 255 ASCII characters for each request")
	}
	delete(draft, keyArgument)
	answer, err := s.call(ctx, client.Call{
		Method: http.MethodPost, Path: client.Path("requests"), Body: draft, IdempotencyKey: key, Via: workflow.ViaMCP,
	})
	if client.Unavailable(err) {
		return nil, fmt.Errorf("%w To find or make the request, call again with the same %s", err, keyArgument)
	}
	if err != nil {
		return nil, err
	}
	return answer.Value.withoutInItems(repeatedInItems)
}
