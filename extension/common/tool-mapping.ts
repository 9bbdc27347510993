/** What a tool does, as a policy states it. Each list names the arguments that hold such a value; `{}` is harmless. */
export interface ToolMapping {
  read?: string[];
  write?: string[];
  edit?: string[];
  delete?: string[];
  /** Bash commands. */
  command?: string[];
  url?: string[];
  /** Every call destroys something that cannot be brought back. */
  irreversible?: boolean;
}
