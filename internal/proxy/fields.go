package proxy

import "sync"

// The APIs name their fields alike, so one table of keys serves all of them. It
// follows the types in OpenAI's and Anthropic's Python clients.
//
// Going out, a key that is in no list is masked with all that lies under it.
// Coming back, it is left alone.
type table struct {
	// parts lead from a request's root to its texts. Only under them do the other lists apply.
	parts set
	// prose is text that its key says nothing about.
	prose set
	// labels are ids, enums and settings. They stay, if they are a number or look like an id.
	labels set
	// intact holds only ids and numbers.
	intact set
	// sealed are signed or encrypted. They stay, if they look it.
	sealed set
	// credentials are meant for the upstream, to give to an MCP server.
	credentials set
	// schemas describe a tool or a format where they stand under a key of definitions. literalKeys hold values in them.
	schemas, definitions, literalKeys set
	// tools are the keys and types of objects whose name is a tool's.
	tools set
	// media are the types of parts that carry an image, sound or a file, and payloads the keys that do.
	media, payloads set

	// replyParts lead from a reply's root to its texts and arguments.
	replyParts set
	// replyProse is for the user to read, and arguments for a tool to act on.
	replyProse, arguments set
}

var fields = sync.OnceValue(func() *table {
	return &table{
		parts: setOf(`messages input system content output summary source citations annotations prediction prompt variables
			tools functions function custom tool_calls function_call tool_choice allowed_tools mcp_servers
			response_format json_schema text format grammar output_config output_format audio voice reasoning thinking
			cache_control caller conversation container environment moderation results outputs image_url input_audio file`),
		prose: setOf(`content text input output system instructions arguments refusal description thinking cited_text
			stdout stderr logs code result prompt_cache_key`),
		labels: setOf(`type role model id status call_id tool_call_id tool_use_id previous_response_id conversation container
			container_id approval_request_id caller_id tool_id tool_name toolset_name namespace server_label connector_id
			user_profile_id workspace_id version tool_choice function_call allowed_tools voice format modalities include
			detail phase effort reasoning_effort summary verbosity service_tier truncation encoding_format media_type ttl
			seed n max_tokens max_completion_tokens max_output_tokens budget_tokens temperature top_p top_k dimensions
			index start_index end_index routing_key skill_id tab_id download_id previous_message_id`),
		intact:      setOf(`logit_bias vector_store_ids`),
		sealed:      setOf(`signature fingerprint encrypted_content encrypted_index encrypted_stdout`),
		credentials: setOf(`authorization authorization_token headers`),
		schemas:     setOf(`parameters input_schema output_schema schema definition`),
		definitions: setOf(`tools functions function mcp_servers response_format json_schema format output_format grammar`),
		literalKeys: setOf(`enum const default examples`),
		tools: setOf(`tools functions function custom function_call tool_choice json_schema format mcp_servers tool_reference
			tool_use server_tool_use mcp_tool_use function_call_output custom_tool_call mcp_call mcp_approval_request`),
		media: setOf(`image image_url input_image computer_screenshot input_audio audio_url video_url input_video_reference
			file input_file container_upload base64 video_read_call_output`),
		payloads: setOf(`image_url audio_url video_url file_url file_data file_ids input_image_mask`),

		replyParts: setOf(`choices message delta content output summary part item response content_block citations citation
			annotations annotation url_citation tool_calls function function_call custom audio instructions outputs results`),
		replyProse: setOf(`content text refusal transcript cited_text title document_title url instructions output result
			stdout stderr logs revised_prompt stop_sequence metadata user safety_identifier`),
		arguments: setOf(`arguments input action actions operation code command queries`),
	}
})
