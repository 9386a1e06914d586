//go:build linux

package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// protocol writes a reply as one maker's API does.
type protocol func(w http.ResponseWriter, r *http.Request, model string, reply reply)

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// send writes one server-sent event, whose data repeats its name.
func send(w http.ResponseWriter, name string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	data["type"] = name
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, encode(data))
}

func anthropicMessages(w http.ResponseWriter, _ *http.Request, model string, reply reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.text}, "end_turn"
	if call := reply.call; call != nil {
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": call.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(call.input)}, "tool_use"
	}
	usage := object{"input_tokens": reply.tokens.Input, "cache_read_input_tokens": reply.tokens.CacheRead, "output_tokens": 0}
	w.Header().Set("Request-Id", "req_"+rand.Text())
	send(w, "message_start", object{"message": object{
		"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "model": model, "content": []any{}, "usage": usage,
	}})
	send(w, "content_block_start", object{"index": 0, "content_block": block})
	send(w, "content_block_delta", object{"index": 0, "delta": delta})
	send(w, "content_block_stop", object{"index": 0})
	usage["output_tokens"] = reply.tokens.Output
	send(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send(w, "message_stop", object{})
}

func openAIResponses(w http.ResponseWriter, _ *http.Request, model string, reply reply) {
	id, tokens := "resp_"+rand.Text(), reply.tokens
	send(w, "response.created", object{"response": object{"id": id, "model": model}})
	send(w, "response.output_item.done", object{"output_index": 0, "item": openAIItem(reply)})
	send(w, "response.completed", object{"response": object{"id": id, "model": model, "usage": object{
		"input_tokens": tokens.Input + tokens.CacheRead, "input_tokens_details": object{"cached_tokens": tokens.CacheRead},
		"output_tokens": tokens.Output, "total_tokens": tokens.Total(),
	}}})
}

func openAIItem(reply reply) object {
	call := reply.call
	if call == nil {
		content := []object{{"type": "output_text", "text": reply.text}}
		return object{"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "phase": "final_answer", "content": content}
	}
	id := "call_" + rand.Text()
	if code, isCode := call.input.(string); isCode {
		return object{"type": "custom_tool_call", "call_id": id, "name": call.name, "input": code}
	}
	return object{"type": "function_call", "call_id": id, "namespace": call.namespace, "name": call.name, "arguments": encode(call.input)}
}

func geminiContent(w http.ResponseWriter, r *http.Request, _ string, reply reply) {
	part, tokens := object{"text": reply.text}, reply.tokens
	if call := reply.call; call != nil {
		part = object{"functionCall": object{"name": call.name, "args": call.input}}
	}
	model, method, _ := strings.Cut(r.PathValue("method"), ":")
	response := encode(object{
		"responseId": rand.Text(), "modelVersion": model,
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": tokens.Input + tokens.CacheRead, "cachedContentTokenCount": tokens.CacheRead,
			"candidatesTokenCount": tokens.Output, "totalTokenCount": tokens.Total(),
		},
	})
	if method != "streamGenerateContent" {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, response)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\n", response)
}
