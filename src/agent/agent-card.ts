import { GedankenError, refuseUnknownOptions } from "../base/index.js";
import type { AgentSetup } from "./run.js";

/** The fields that version 1.0 of the A2A protocol requires of an agent card. Spread it to add others. */
export interface AgentCard {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly supportedInterfaces: readonly {
    readonly url: string;
    readonly protocolBinding: string;
    readonly protocolVersion: string;
  }[];
  readonly capabilities: { readonly streaming: boolean; readonly pushNotifications: boolean };
  readonly defaultInputModes: readonly string[];
  readonly defaultOutputModes: readonly string[];
  readonly skills: readonly {
    readonly id: string;
    readonly name: string;
    readonly description: string;
    readonly tags: readonly string[];
  }[];
}

export interface CardOptions {
  /** The agent's own version. Default `"1.0.0"`. */
  readonly version?: string | undefined;
  /** How your server is reached. Default `"JSONRPC"`. */
  readonly protocolBinding?: string | undefined;
  /** Whether your server streams. Default false. */
  readonly streaming?: boolean | undefined;
}

export function agentCard(agent: AgentSetup, url: string, options: CardOptions): AgentCard {
  const { name, description, tools = [], capabilities } = agent;
  refuseUnknownOptions(options, ["version", "protocolBinding", "streaming"], "A card");
  if (!name) throw new GedankenError("invalid_option", "An agent needs a name to have a card. Give it one.");
  if (!URL.canParse(url) || new URL(url).host === "") {
    throw new GedankenError(
      "invalid_option",
      `Give the whole URL at which you serve ${name}, such as https://example.com/a2a.`,
    );
  }
  const { version = "1.0.0", protocolBinding = "JSONRPC", streaming = false } = options;
  const skills = tools.length > 0 ? tools : [{ name, description }];
  return {
    name,
    description,
    version,
    supportedInterfaces: [{ url, protocolBinding, protocolVersion: "1.0" }],
    capabilities: { streaming, pushNotifications: false },
    defaultInputModes: ["text/plain"],
    // Any capability may give a structured answer, and `outputType` is one of them.
    defaultOutputModes: capabilities.length > 0 ? ["text/plain", "application/json"] : ["text/plain"],
    skills: skills.map((skill) => ({
      id: skill.name,
      name: skill.name,
      description: skill.description || skill.name,
      tags: [name],
    })),
  };
}
