package shape

import (
	"net/url"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var (
	uri = is("a URI", func(text string) bool {
		parsed, err := url.Parse(text)
		return err == nil && parsed.IsAbs()
	})
	severity = OneOf("info", "warning", "error", "fatal")
	count    = AtLeast(0)

	// Attention is an attention item.
	Attention = Closed(Fields{
		"attentionId": Filled, "state": OneOf("open", "cleared"), "severity": severity, "blocking": Bool, "stateInvalidated": Bool,
		"summary": Filled, "openedAtSequence": count, "latestSequence": count, "totalUrgentEntries": count,
		"causalOperationId?": Filled, "causalMethod?": Filled, "diagnosticsCursor?": count,
		"sample?": List(Closed(Fields{"level": severity, "message": Filled, "repeatCount": AtLeast(1), "latestSequence": count})),
	})

	// Tool is the fields of a tool's descriptor.
	Tool = Fields{
		"name": Name, "title": Filled, "description": Filled, "inputSchema": Map, "outputSchema": Map,
		"tags?": Set(Text), "deprecated?": Bool, "version?": Text,
	}

	capabilities = Closed(Fields{
		"methods?": Set(Name), "events?": Set(Text), "resources?": Set(uri), "extensions?": all(Map, extensions),
		"limits?": Closed(Fields{"maxMessageSize?": AtLeast(1024), "maxConcurrentRequests?": AtLeast(1), "requestTimeout?": AtLeast(1)}),
	})
	channels = Closed(Fields{"channels": all(Set(Filled), is("a list that is not empty", func(list []any) bool { return len(list) > 0 }))})
)

func extensions(path string, value any) error {
	for name, extension := range value.(map[string]any) {
		if err := matching("a lower-case word", `^[a-z][a-z0-9_-]*$`)("a key of "+path, name); err != nil {
			return err
		}
		if err := Map(path+"."+name, extension); err != nil {
			return err
		}
	}
	return nil
}

var params = map[string]Shape{
	wire.MethodHello: Closed(Fields{
		"token": secret(32), "bridgeVersion": Filled, "platform": OneOf("windows", "macos", "linux"), "launchId": id,
		"clientInfo?": Closed(Fields{"name?": Text, "version?": Text}),
	}),
	wire.MethodToolsList:        Closed(Fields{"filter?": Closed(Fields{"tags?": List(Text), "namePattern?": Text})}),
	wire.MethodToolsCall:        Closed(Fields{"name": Name, "arguments?": Map}),
	wire.MethodSubscribe:        channels,
	wire.MethodUnsubscribe:      channels,
	wire.MethodResourcesList:    Closed(Fields{"pattern?": Text, "namespace?": Text}),
	wire.MethodResourcesRead:    Closed(Fields{"uri": uri}),
	wire.MethodStateGet:         Closed(Fields{"components?": List(Text), "playerId?": Text}),
	wire.MethodStateSet:         Closed(Fields{"updates": Map, "playerId?": Text, "validate?": Bool}),
	wire.MethodAttentionCurrent: Closed(nil),
	wire.MethodAttentionAck:     Closed(Fields{"attentionId": Filled}),
}

var results = map[string]Shape{
	// GABS asks bridges for `observed`, which the published welcome forbids.
	wire.MethodHello: Closed(Fields{
		"agentId": Filled, "app": Closed(Fields{"name": Filled, "version": Filled}), "capabilities": capabilities,
		"schemaVersion": matching("a version such as 1.1", `^1\.\d+(\.\d+)?$`),
		"serverInfo?":   Closed(Fields{"name?": Text, "version?": Text, "author?": Text}), "observed?": Map,
	}),
	wire.MethodToolsList:   Closed(Fields{"tools": List(Closed(Tool))}),
	wire.MethodSubscribe:   Open(Fields{"subscribed": List(Text)}),
	wire.MethodUnsubscribe: Open(Fields{"unsubscribed": List(Text)}),
	wire.MethodResourcesList: Closed(Fields{
		"resources": List(Closed(Fields{"uri": uri, "name": Text, "description?": Text, "mimeType?": Text, "size?": count})),
	}),
	wire.MethodResourcesRead: Closed(Fields{"content": Any, "mimeType?": Text, "encoding?": OneOf("utf-8", "base64", "ascii", "binary")}),
	wire.MethodStateGet:      Closed(Fields{"state": Map, "timestamp": count}),
	wire.MethodStateSet: Closed(Fields{
		"applied": Map, "errors?": List(Open(Fields{"field": Text, "message": Text, "code?": Text})),
	}),
	wire.MethodAttentionCurrent: Closed(Fields{"attention": OrNull(Attention)}),
	wire.MethodAttentionAck:     Closed(Fields{"acknowledged": Bool, "attentionId": Filled, "currentAttention": OrNull(Attention)}),
}
