// Written by `scopeguard init --agent opencode`, which replaces it while this line stands.
import { execFile } from "node:child_process"

const EDIT_TOOLS = ["edit", "multiedit", "write", "patch", "apply_patch"]

export const Scopeguard = async ({ client, directory }) => {
  const sessions = new Map()
  const loaded = Date.now()

  // Answers { action, text, briefing }, or only { text } if scopeguard did not run.
  const hook = (event, id, fields = {}) =>
    new Promise((resolve) => {
      const done = (error, stdout) => {
        try {
          resolve(JSON.parse(stdout))
        } catch {
          resolve({ text: `scopeguard could not run: ${error?.message ?? stdout}` })
        }
      }
      const child = execFile("scopeguard", ["hook", "opencode"], { cwd: directory }, done)
      const payload = { hook_event_name: event, session_id: id, cwd: directory, ...fields }
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
    })

  // A subagent works in its parent's files, so it is part of that session.
  const begin = async (id) => {
    const { data } = await client.session.get({ path: { id } })
    if (data?.parentID) return { ...(await session(data.parentID)), subagent: true }
    const source = data?.time?.created < loaded ? "resume" : "startup"
    const { briefing, text } = await hook("SessionStart", id, { source })
    return { id, briefing, notice: text }
  }
  const session = (id) => {
    if (!sessions.has(id)) sessions.set(id, begin(id))
    return sessions.get(id)
  }

  return {
    "chat.message": async ({ sessionID }, { message }) => {
      const state = await session(sessionID)
      state.speaker = { agent: message.agent, model: message.model }
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const briefing = sessionID && (await session(sessionID)).briefing
      if (briefing) system.push(briefing)
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!EDIT_TOOLS.includes(tool)) return
      const state = await session(sessionID)
      const answer = await hook("PreToolUse", state.id, { tool_name: tool, tool_input: args })
      if (answer.action !== "pass") throw new Error(answer.text)
    },

    "tool.execute.after": async ({ sessionID }) => {
      const state = await session(sessionID)
      state.unjudged = true
    },

    // No hook can refuse a stop, but a turn goes on while a message is unanswered. Any text of
    // the model's may be the turn's last, so the diff is judged after each.
    "experimental.text.complete": async ({ sessionID }) => {
      const state = await session(sessionID)
      if (state.subagent) return
      state.unjudged = false
      const answer = await hook("Stop", state.id, { stop_hook_active: Boolean(state.sentBack) })
      state.sentBack = answer.action === "refuse"
      state.notice = answer.text
      if (!state.sentBack) return
      const parts = [{ type: "text", text: answer.text }]
      await client.session.prompt({
        path: { id: sessionID },
        body: { ...state.speaker, noReply: true, parts },
      })
    },

    event: async ({ event }) => {
      if (event.type !== "session.idle") return
      const state = await sessions.get(event.properties.sessionID)
      if (!state || state.subagent) return
      // A turn that ended without a word, as when the user broke it off, is only reported.
      if (state.unjudged) state.notice = (await hook("Stop", state.id, { status: "aborted" })).text
      state.unjudged = false
      if (!state.notice) return
      if (process.argv.includes("run")) console.error(state.notice)
      else await client.tui.showToast({ body: { message: state.notice, variant: "warning" } })
      state.notice = ""
    },
  }
}
