import tseslint from "typescript-eslint";

export default tseslint.config({ ignores: ["bundle.js"] }, tseslint.configs.recommended);
