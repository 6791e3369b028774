// The entry that LM Studio calls.

import type { PluginContext } from "@lmstudio/sdk";
import { settings } from "./settings";
import { provideTools } from "./tools";

export async function main(context: PluginContext): Promise<void> {
  context.withConfigSchematics(settings);
  context.withToolsProvider(provideTools);
}
