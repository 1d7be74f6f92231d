// Each function adds to the window's Features, in the order of tabs, menus and the toolbar.
OPSCOPE_FEATURE(addNodesView)
OPSCOPE_FEATURE(addMatrixView)
OPSCOPE_FEATURE(addTargetsView)
OPSCOPE_FEATURE(addProfileView)
OPSCOPE_FEATURE(addSchemasView)
OPSCOPE_FEATURE(addPortCommands)
OPSCOPE_FEATURE(addConvertCommands)
OPSCOPE_FEATURE(addExportCommands)
