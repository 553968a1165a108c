// Loaded with --import, this keeps the product from setting the V8 flag that WITHOUT_V8_FLAG names.
import { syncBuiltinESMExports } from "node:module";
import v8 from "node:v8";

const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flag) => flag.startsWith(`${process.env.WITHOUT_V8_FLAG}=`) || setFlagsFromString(flag);
syncBuiltinESMExports();
