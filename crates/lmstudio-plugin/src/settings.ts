// What the user can set for a chat. The model cannot.

import { createConfigSchematics } from "@lmstudio/sdk";

export const settings = createConfigSchematics()
  .field(
    "allowPrivateAddresses",
    "boolean",
    {
      displayName: "Allow private addresses",
      hint: "Lets the model read from this computer and your network. A page that it reads could steer it there.",
    },
    false,
  )
  .field(
    "allowedHosts",
    "stringArray",
    { displayName: "Allowed private hosts", hint: "Allows only these, such as wiki.lan or localhost:3000." },
    [],
  )
  .field(
    "pageCharacters",
    "numeric",
    { displayName: "Characters in a result", hint: "Longer text comes in parts.", int: true, min: 1000, max: 200_000 },
    8000,
  )
  .build();
