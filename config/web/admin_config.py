from django.contrib.admin.apps import AdminConfig


class BoardroomAdminConfig(AdminConfig):
    default_site = "config.web.admin_site.BoardroomAdminSite"
