opscope_layer(jobs PUBLIC opscope_analyze opscope_convert opscope_execute opscope_report opscope_support
              PRIVATE opscope_fix opscope_formats opscope_migrate opscope_translate)
